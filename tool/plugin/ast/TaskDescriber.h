// Says what the probe of a callee must do, for each role that a rule gives it.

#ifndef TASKTRAIL_PLUGIN_AST_TASKDESCRIBER_H
#define TASKTRAIL_PLUGIN_AST_TASKDESCRIBER_H

#include "plugin/ast/Holders.h"
#include "plugin/ast/Probe.h"

namespace tasktrail::plugin {

class TaskDescriber {
public:
  /// \p Title is what a job goes by if it has nothing better.
  TaskDescriber(const clang::FunctionDecl *F, std::string Title,
                const rules::Matcher &Rules, Synthesizer &Make,
                Holders &Refills)
      : F(F), Rules(Rules), Make(Make), Refills(Refills) {
    OwnName.Text = std::move(Title);
  }

  /// Fills in \p Task, and what the IR side must know of it in \p Use. The task
  /// may point into this object, and is good until the next call.
  Misfit describe(const rules::Match &M, AppliedRule &Use, ProbeTask &Task);
  /// The title, as a value.
  const rules::Value &ownName() const { return OwnName; }

private:
  Misfit describeSpawn(const rules::Match &M, AppliedRule &Use,
                       ProbeTask &Task);
  Misfit describeCallable(const rules::Match &M, unsigned Subject,
                          AppliedRule &Use, ProbeTask &Task);
  bool describeCarried(const rules::Match &M, unsigned Subject,
                       ProbeTask &Task);

  const clang::FunctionDecl *F;
  const rules::Matcher &Rules;
  Synthesizer &Make;
  Holders &Refills;
  /// The object of a `runs-in` function whose rule has no `runs-on`.
  rules::Value Receiver;
  /// A job's group, if its rule gives none that fits.
  rules::Value OwnName;
  /// The state of a callable that carries its task.
  rules::Value Carried;
};

} // namespace tasktrail::plugin

#endif

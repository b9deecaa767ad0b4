// Proves that a type-erasing holder, such as a std::function, can be refilled
// with a wrapper of what it holds.

#ifndef TASKTRAIL_PLUGIN_AST_HOLDERS_H
#define TASKTRAIL_PLUGIN_AST_HOLDERS_H

#include "plugin/Plan.h"
#include "plugin/ast/Callable.h"
#include "plugin/ast/Obstacle.h"

namespace tasktrail::plugin {

/// How the calls of one callee get their task.
struct Refill {
  Handover How = Handover::Refused;
  /// Why no call does.
  std::string WhyNot;
  Fingerprint Words = {};
  ArgumentLimits Limits = {};
};

class Holders {
public:
  Holders(const Plan &P, Synthesizer &Make) : P(P), Make(Make) {}

  /// \p How is Rewrap or Lend, as the type of parameter \p Index suggests.
  Refill plan(const clang::FunctionDecl *Callee, unsigned Index, Handover How,
              const rules::Rule &R);

private:
  struct Capacity {
    bool Compiles = true;
    Verdict Doubt;
    /// Empty where `target()` serves instead.
    Fingerprint Words;
  };
  const Capacity &capacity(clang::QualType Holder);

  const Plan &P;
  Synthesizer &Make;
  /// An instantiation reports its errors only once, so each is tried once.
  std::map<const clang::CXXRecordDecl *, Capacity> Known;
};

/// Whether \p Argument is a holder that is built right there, from a callable.
bool isNewlyFilled(const clang::Expr *Argument);

} // namespace tasktrail::plugin

#endif

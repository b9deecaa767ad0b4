// Rewrites one call so that it passes its callable inside a wrapper.
//
// This is the only change that the plugin makes to the user's expressions.
// Overload resolution is not redone: the template that was chosen is deduced
// again, and if that changes anything but the callable's type, the call is left
// as it was. Escapes.h and Outline.h have the two halves of the proof.

#ifndef TASKTRAIL_PLUGIN_AST_WRAP_H
#define TASKTRAIL_PLUGIN_AST_WRAP_H

#include "plugin/Plan.h"
#include "plugin/ast/Call.h"
#include "plugin/ast/Synthesizer.h"
#include "rules/Matcher.h"

namespace tasktrail::plugin {

struct WrappedCall {
  /// The call with the wrapper, or null.
  clang::Expr *Call = nullptr;
  /// What replaces the old call: that one, or a choice between the two.
  clang::Expr *Replacement = nullptr;
  std::string WhyNot;
};

/// Early, the callee has not been instantiated, so nothing can be proved of it.
enum class Timing { Early, AtTheEnd };

class Wrapping {
public:
  Wrapping(const Plan &P, Synthesizer &Make) : P(P), Make(Make) {}

  WrappedCall wrap(const Call &Site, const rules::Match &M,
                   clang::DeclContext *Owner, Timing When);
  /// Call at the end of the file, so that their warnings are not given again.
  /// Returns false if there were none.
  bool instantiateEarlyCallees();

private:
  const Plan &P;
  Synthesizer &Make;
  std::vector<clang::FunctionDecl *> EarlyCallees;
  /// By type of callable. An instantiation reports its errors only once, so
  /// after a failure the next wrapper is of a new type, which shares none.
  llvm::DenseMap<const clang::Type *, unsigned> Failures;
};

} // namespace tasktrail::plugin

#endif

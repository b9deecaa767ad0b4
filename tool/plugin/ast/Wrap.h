// Rewrites one call so that it passes its callable inside a wrapper.
//
// This is the only change that the plugin makes to the user's expressions.
// Overload resolution is not redone: the template that was chosen is deduced
// again, and if that changes anything but the callable's type, the call is left
// as it was.

#ifndef TASKTRAIL_PLUGIN_AST_WRAP_H
#define TASKTRAIL_PLUGIN_AST_WRAP_H

#include "plugin/ast/Call.h"
#include "plugin/ast/Inspection.h"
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

WrappedCall wrapCallable(Synthesizer &Make, Inspector &Inspect,
                         const Call &Site, const rules::Match &M,
                         clang::DeclContext *Owner);

} // namespace tasktrail::plugin

#endif

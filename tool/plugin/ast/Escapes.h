// Proves that a callee is done with a reference parameter when it returns.
//
// A wrapper that stands in for the caller's own object is a temporary, so a
// reference to it that outlived the call would dangle.

#ifndef TASKTRAIL_PLUGIN_AST_ESCAPES_H
#define TASKTRAIL_PLUGIN_AST_ESCAPES_H

#include "plugin/ast/Obstacle.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace tasktrail::plugin {

/// What a callee may do to the object besides calling, testing and copying it.
enum class Allowed {
  Nothing,
  Moving,
  /// It may also give the object to a function that cannot be read, or use its
  /// members. Only a reference that is seen to be kept is an obstacle.
  AllButKeeping,
  /// It owns the object, and must only not ask what is inside.
  AllButMembers,
};

/// The first use of parameter \p Index of \p Callee that is not accepted.
Verdict findEscape(const clang::FunctionDecl *Callee, unsigned Index,
                   Allowed Extra);

} // namespace tasktrail::plugin

#endif

// Looks in a callee's template, and in its helpers, for what a wrapped callable
// would break.

#ifndef TASKTRAIL_PLUGIN_AST_INSPECTION_H
#define TASKTRAIL_PLUGIN_AST_INSPECTION_H

#include "llvm/ADT/DenseMap.h"
#include <string>

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
} // namespace clang

namespace tasktrail::plugin {

class Inspector {
public:
  /// Why parameter \p Index of \p Callee must not be given a wrapper, or
  /// nothing. \p IsLValue says that the argument outlives the call, as a
  /// wrapper does not.
  std::string findObstacle(const clang::FunctionDecl *Callee, unsigned Index,
                           bool IsLValue);

private:
  /// By pattern, index, IsLValue and class. All lambdas are alike here, and
  /// have a null class.
  llvm::DenseMap<std::tuple<const clang::FunctionDecl *, unsigned, unsigned,
                            const clang::CXXRecordDecl *>,
                 std::string>
      Answers;
};

} // namespace tasktrail::plugin

#endif

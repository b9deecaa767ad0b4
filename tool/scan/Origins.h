// Which of a function's parameters each local variable was made from. So a
// callable is still followed once it is inside a lambda or a packaged_task.

#ifndef TASKTRAIL_SCAN_ORIGINS_H
#define TASKTRAIL_SCAN_ORIGINS_H

#include "clang/AST/Expr.h"

namespace tasktrail::scan {

/// Bit N stands for parameter N.
using Parameters = uint64_t;

class Origins {
public:
  explicit Origins(const clang::FunctionDecl *F);

  void declare(const clang::VarDecl *Local);
  /// Marks the local variable that \p Target is part of.
  void taint(const clang::Expr *Target, Parameters With);

  Parameters of(const clang::Decl *D) const { return Known.lookup(D); }
  Parameters of(const clang::Stmt *S) const;

private:
  llvm::DenseMap<const clang::Decl *, Parameters> Known;
};

} // namespace tasktrail::scan

#endif

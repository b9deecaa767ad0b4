// Keeps CodeGen from emitting a function until the end of the file.
//
// A callable can be wrapped only once its callee has been instantiated, which
// Clang leaves until then. CodeGen waits that long for inline functions and
// templates, but emits any other function as soon as it is handed over. So for
// that moment the function's body is taken away, and CodeGen sees a
// declaration. Sema never sees the function without its body.

#ifndef TASKTRAIL_PLUGIN_AST_POSTPONEMENT_H
#define TASKTRAIL_PLUGIN_AST_POSTPONEMENT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SetVector.h"
#include <vector>

namespace clang {
class ASTConsumer;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace tasktrail::plugin {

class Postponement {
public:
  /// False if the time at which \p F is emitted shows in the program.
  static bool isPossible(const clang::FunctionDecl *F);

  /// Call before CodeGen is handed a group of declarations, with the functions
  /// in it that are to wait, and restore() afterwards.
  void hide(llvm::ArrayRef<clang::FunctionDecl *> Functions);
  void restore();
  /// Hands over all that was hidden.
  void release(clang::ASTConsumer &CodeGen);

private:
  /// Groups nest when CodeGen loads from a precompiled header.
  std::vector<std::vector<std::pair<clang::FunctionDecl *, clang::Stmt *>>>
      Groups;
  llvm::SetVector<clang::FunctionDecl *> Postponed;
};

} // namespace tasktrail::plugin

#endif

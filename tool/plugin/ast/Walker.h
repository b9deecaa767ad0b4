// Visits the user's code, once, to note its calls and have callables wrapped.
//
// A call that the walk does not reach still gets its hooks. It only lacks its
// constant key and its wrapper, and takes its function's name from the symbol.

#ifndef TASKTRAIL_PLUGIN_AST_WALKER_H
#define TASKTRAIL_PLUGIN_AST_WALKER_H

#include "plugin/ast/Rewriter.h"
#include "plugin/ast/Stores.h"
#include "llvm/ADT/SetVector.h"

namespace tasktrail::plugin {

class Walker {
public:
  Walker(CalleeTable &Callees, Synthesizer &Make);

  using Functions = std::vector<clang::FunctionDecl *>;

  void walk(clang::Decl *D);
  /// Returns the functions of \p Group that wait for rewriteWaiting().
  Functions walkGroup(clang::DeclGroupRef Group);
  /// Call at the end of the file. Returns false if there was nothing to do.
  bool rewriteWaiting();
  /// Call last of all.
  void finish() { Stored.finish(); }

private:
  bool isWorthWalking(const clang::Decl *D) const;
  void walkTemplate(clang::Decl *D);
  void walkFunction(clang::FunctionDecl *F);
  /// Returns true if there is a callable to wrap.
  bool walkCode(clang::Stmt *Root, clang::Decl *Owner);
  void tagDevirtualized(const clang::Stmt *Node);
  void tagRegions(const clang::Stmt *Node, const clang::Decl *Owner);

  CalleeTable &Callees;
  Rewriter Wrappers;
  Stores Stored;
  llvm::DenseSet<const clang::Decl *> Walked;
  llvm::SetVector<clang::FunctionDecl *> Waiting;
  Functions WaitingInGroup;
  /// The user's own rules apply inside system headers too.
  bool EntersSystemHeaders;
};

} // namespace tasktrail::plugin

#endif

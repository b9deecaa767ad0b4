// Puts wrapped calls in place of the originals, throughout one declaration.

#ifndef TASKTRAIL_PLUGIN_AST_REWRITER_H
#define TASKTRAIL_PLUGIN_AST_REWRITER_H

#include "plugin/ast/Callees.h"
#include "plugin/ast/Wrap.h"

namespace tasktrail::plugin {

class Rewriter {
public:
  Rewriter(CalleeTable &Callees, Synthesizer &Make)
      : Callees(Callees), Make(Make), Calls(Callees.plan(), Make) {}

  /// \p D is a function or a variable. The bodies of its lambdas are
  /// declarations of their own.
  void rewrite(clang::Decl *D, Timing Now);
  bool instantiateEarlyCallees() { return Calls.instantiateEarlyCallees(); }

private:
  void rewriteInitializers(clang::CXXConstructorDecl *Constructor);
  void rewriteFullExpression(clang::Stmt *&Slot, clang::Decl *Owner);
  bool rewriteSlot(clang::Stmt *&Slot, clang::Decl *Owner);
  bool rewriteDefault(clang::Stmt *&Slot, clang::Decl *Owner);
  bool rewriteCall(clang::Stmt *&Slot, clang::Decl *Owner);

  CalleeTable &Callees;
  Synthesizer &Make;
  Wrapping Calls;
  Timing When = Timing::Early;
  /// Nodes are shared: by the parts of a co_await, and between a template and
  /// its instantiations. This maps each call that was wrapped, and each result,
  /// to the result.
  llvm::DenseMap<const clang::Stmt *, clang::Stmt *> Replacements;
};

} // namespace tasktrail::plugin

#endif

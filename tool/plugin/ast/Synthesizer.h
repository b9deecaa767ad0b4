// Builds expressions and statements through Sema, which is a heavy header that
// only the implementation includes.
//
// A function given a null expression returns null, so a chain of calls needs
// one check at its end.

#ifndef TASKTRAIL_PLUGIN_AST_SYNTHESIZER_H
#define TASKTRAIL_PLUGIN_AST_SYNTHESIZER_H

#include "plugin/Abi.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace clang {
class Sema;
} // namespace clang

namespace tasktrail::plugin {

class Synthesizer {
public:
  using Expr = clang::Expr;
  using Stmt = clang::Stmt;
  using QualType = clang::QualType;
  using Statements = llvm::SmallVector<Stmt *, 4>;

  explicit Synthesizer(clang::Sema &S);

  /// Runs \p Build as if inside \p Owner at \p Where, with no diagnostics.
  /// Returns false if it did, or if Sema found an error.
  bool attempt(clang::DeclContext *Owner, clang::SourceLocation Where,
               llvm::function_ref<bool()> Build);
  void finishInstantiations();
  /// Runs \p Work and instantiates all that it uses, with no diagnostics.
  /// Returns false if there was an error, and then none of that may be called.
  /// Only for the end of the file, when the user's code needs nothing more.
  bool tryOut(llvm::function_ref<void()> Work);
  /// Runs \p Work after the end of the file, where Sema has let go of the scope
  /// in which it declares a builtin on its first use. Warnings are off, as the
  /// user has had those of every template already.
  void afterTheEnd(llvm::function_ref<void()> Work);
  /// A place in a system header, which coverage and warnings pass over.
  clang::SourceLocation nowhere();

  /// An extern "C" function that name lookup cannot find.
  clang::FunctionDecl *declare(llvm::StringRef Name, QualType Result,
                               llvm::ArrayRef<QualType> Parameters,
                               clang::FunctionType::ExtInfo Info = {});
  /// Calls a C function, whose parameters have the arguments' types.
  Expr *callExternal(llvm::StringRef Name, QualType Result,
                     llvm::ArrayRef<Expr *> Arguments);
  /// Calls a hook that takes and gives only scalars, with the runtime's types.
  Expr *callHook(const EntryPoint &Called, llvm::ArrayRef<Expr *> Arguments);

  /// Whether the prelude or an adapter has declared \p Name.
  bool preludeHas(llvm::StringRef Name);
  Expr *callPrelude(llvm::StringRef Name, llvm::ArrayRef<Expr *> Arguments,
                    llvm::ArrayRef<clang::TemplateArgument> Explicit = {});
  /// The type that one of the prelude's `_type` functions points to.
  QualType preludeType(llvm::StringRef Name,
                       llvm::ArrayRef<clang::TemplateArgument> Arguments);

  /// Deduces against one template alone, so it can never choose another
  /// overload. \p Callee is the expression that named it, if any.
  clang::FunctionDecl *deduce(clang::FunctionTemplateDecl *Template,
                              const Expr *Callee,
                              llvm::ArrayRef<Expr *> Arguments);
  void markUsed(clang::FunctionDecl *F);
  Expr *convertArgument(Expr *Argument, clang::ParmVarDecl *Parameter);

  Expr *refer(clang::ValueDecl *D);
  Expr *integer(int64_t Value, QualType Type);
  Expr *string(llvm::StringRef Text);
  /// These two ignore access control: rules may name private members.
  Expr *member(Expr *Base, llvm::StringRef Name, bool IsArrow);
  Expr *cast(Expr *Value, QualType To);
  Expr *call(Expr *Callee, llvm::ArrayRef<Expr *> Arguments = {});
  /// Follows operator-> down to a raw pointer.
  Expr *rawPointer(Expr *Value);
  Expr *addressOf(Expr *Value);
  Expr *decay(Expr *Value);
  /// These two find overloaded operators too.
  Expr *unary(clang::UnaryOperatorKind Operator, Expr *Value);
  Expr *binary(clang::BinaryOperatorKind Operator, Expr *Left, Expr *Right);
  Expr *condition(Expr *Value);
  Expr *assign(Expr *To, Expr *Value);
  Expr *braces(llvm::ArrayRef<Expr *> Items);
  /// `Type{Items...}`.
  Expr *construct(QualType Type, llvm::ArrayRef<Expr *> Items);
  clang::ValueDecl *staticMember(QualType Class, llvm::StringRef Name);
  bool isComplete(QualType Type);
  bool isNoexcept(const clang::FunctionDecl *F);
  /// Whether a constructor template copies a non-const lvalue of the class, or
  /// a const rvalue.
  bool copiesByTemplate(clang::CXXRecordDecl *Class);

  /// Declares a local for \p Value in \p Out, so that it is computed once and
  /// outlives its uses.
  clang::VarDecl *bind(Expr *Value, Statements &Out);
  Stmt *statement(Expr *Value);
  Stmt *block(llvm::ArrayRef<Stmt *> Body);
  Stmt *branch(Expr *Condition, Stmt *Then, Stmt *Else = nullptr);
  /// A `switch` on the 64 bits of \p Value, whose cases do not fall through.
  Stmt *select(Expr *Value, llvm::ArrayRef<std::pair<uint64_t, Stmt *>> Cases);
  Stmt *loop(Expr *Condition, Expr *Step, Stmt *Body);
  Stmt *leaveLoop();
  Stmt *swallowExceptions(Stmt *Body);

  clang::ASTContext &Ctx;

private:
  clang::DeclContextLookupResult lookUpInPrelude(llvm::StringRef Name);

  clang::Sema &S;
  clang::SourceLocation Loc, Nowhere;
  clang::DeclContext *ExternC = nullptr;
  llvm::StringMap<clang::FunctionDecl *> Hooks;
};

} // namespace tasktrail::plugin

#endif

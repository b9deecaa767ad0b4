// Compiles a value of a rule into the statements of a probe that read it.
//
// For `$0->name()`:
//
//   auto *p = <argument 0>;
//   if (p) {
//     auto &&v = p->name();
//     <the caller's use of v>
//   } else {
//     <what the caller does without it>
//   }
//
// A function returns null if the value does not fit the callee, and sets the
// misfit.

#ifndef TASKTRAIL_PLUGIN_AST_VALUES_H
#define TASKTRAIL_PLUGIN_AST_VALUES_H

#include "plugin/ast/Misfit.h"
#include "plugin/ast/Synthesizer.h"
#include "rules/Matcher.h"
#include <map>

namespace tasktrail::plugin {

/// The text of `$TN` or `$CN`.
std::string templateArgumentText(const clang::TemplateArgument &Argument,
                                 const clang::ASTContext &Ctx);

/// The names of an enum's values, by their bits as a 64-bit integer. A value
/// with several names has the first. Empty for any other type.
std::map<uint64_t, llvm::StringRef> enumeratorsOf(clang::QualType T);

/// The address of the object that \p Result is, or points to in any way.
clang::Expr *pointerTo(Synthesizer &Make, clang::Expr *Result);

class ValueBuilder {
public:
  using Use = llvm::function_ref<clang::Stmt *(clang::Expr *)>;

  /// \p Self and \p Parameters are the probe's mirrors of the callee's.
  ValueBuilder(Synthesizer &Make, const clang::FunctionDecl *Callee,
               const rules::Match &Matched, clang::ParmVarDecl *Self,
               llvm::ArrayRef<clang::ParmVarDecl *> Parameters, Misfit &Problem)
      : Make(Make), Callee(Callee), Matched(Matched), Self(Self),
        Parameters(Parameters), Problem(Problem) {}

  /// Calls \p Then with \p V, and fails if that returns null: \p V is not what
  /// \p Wanted says. \p IfNull runs instead if a pointer on the way is null.
  clang::Stmt *withValue(const rules::Value &V, llvm::StringRef Wanted,
                         Use Then, clang::Stmt *IfNull = nullptr);
  /// Runs \p Then if \p V is not zero, null or empty.
  clang::Stmt *ifTrue(const rules::Value &V, clang::Stmt *Then);
  /// Calls \p Then with the address of the object that \p V is or points to.
  clang::Stmt *withAddress(const rules::Value &V, Use Then);
  /// What a value that starts from an element means from now on.
  void setElement(clang::VarDecl *Current) { Element = Current; }

private:
  clang::Expr *root(const rules::Value &V);
  clang::Expr *staticMember(const rules::Value &V,
                            const clang::TemplateArgument &Argument);
  clang::Stmt *withGlobal(const rules::Value &V, Use Then, clang::Stmt *IfNull);
  clang::Stmt *branchOnTruth(clang::Expr *Result, clang::Stmt *Then);
  clang::Stmt *steps(const rules::Value &V, size_t Next, clang::Expr *SoFar,
                     Use Then, clang::Stmt *IfNull);
  std::nullptr_t fail(const rules::Value &V, const llvm::Twine &Why,
                      bool IsAbsent = false);

  Synthesizer &Make;
  const clang::FunctionDecl *Callee;
  const rules::Match &Matched;
  clang::ParmVarDecl *Self;
  llvm::ArrayRef<clang::ParmVarDecl *> Parameters;
  Misfit &Problem;
  clang::VarDecl *Element = nullptr;
};

} // namespace tasktrail::plugin

#endif

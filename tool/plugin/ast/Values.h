// Compiles the values of a rule into statements of a probe.
//
// For `$0->name()`, given as part of a key:
//
//   auto *p = <argument 0>;
//   if (p) {
//     auto &&v = p->name();
//     __tasktrail_value_text(part, v.data(), v.size());
//   } else {
//     __tasktrail_value_cstr(part, nullptr, -1);
//   }
//
// A function returns null if the value does not fit the callee, and sets the
// misfit.

#ifndef TASKTRAIL_PLUGIN_AST_VALUES_H
#define TASKTRAIL_PLUGIN_AST_VALUES_H

#include "plugin/ast/Synthesizer.h"
#include "rules/Matcher.h"
#include "tasktrail/detail/abi.h"
#include <map>

namespace tasktrail::plugin {

/// Why a value does not fit a callee.
struct Misfit {
  const rules::Value *Of = nullptr;
  std::string Why;
  /// The callee lacks what the value starts from, whatever its types are.
  bool IsAbsent = false;
  /// Another file may declare what this one lacks.
  bool IsUndeclared = false;
};

/// The text of `$TN` or `$CN`.
std::string templateArgumentText(const clang::TemplateArgument &Argument,
                                 const clang::ASTContext &Ctx);

/// The names of an enum's values, by their bits as a 64-bit integer. A value
/// with several names has the first. Empty for any other type.
std::map<uint64_t, llvm::StringRef> enumeratorsOf(clang::QualType T);

/// Says which parameter \p F lacks, and which it might have been.
Misfit missingParameter(const clang::FunctionDecl *F, const rules::Value &V);

/// Says which member \p Owner lacks, and which it might have been.
std::string noSuchMember(clang::QualType Owner, const rules::Value::Step &Step,
                         const clang::ASTContext &Ctx);

class ValueBuilder {
public:
  using Use = llvm::function_ref<clang::Stmt *(clang::Expr *)>;

  /// \p Self and \p Parameters are the probe's mirrors of the callee's.
  ValueBuilder(Synthesizer &Make, const clang::FunctionDecl *Callee,
               const rules::Match &Matched, clang::ParmVarDecl *Self,
               llvm::ArrayRef<clang::ParmVarDecl *> Parameters, Misfit &Problem)
      : Make(Make), Callee(Callee), Matched(Matched), Self(Self),
        Parameters(Parameters), Problem(Problem) {}

  /// Gives a key, name, stage or label to the runtime.
  clang::Stmt *reportPart(tasktrail_role Role, const rules::Value &V,
                          const rules::Value *Size);
  /// Gives one key, made of \p Parts, for each element of \p Entries.
  clang::Stmt *reportEntries(const rules::Value &Entries,
                             const rules::Value *Count,
                             llvm::ArrayRef<rules::Value> Parts);
  clang::Stmt *reportAliases(const rules::Value &V);
  clang::Stmt *reportInstance(const rules::Value &V);
  /// Runs \p Then if \p V is not zero, null or empty.
  clang::Stmt *ifTrue(const rules::Value &V, clang::Stmt *Then);
  /// Calls \p Then with the address of the object that \p V is or points to.
  clang::Stmt *withAddress(const rules::Value &V, Use Then);

private:
  clang::Stmt *withValue(const rules::Value &V, llvm::StringRef Wanted,
                         Use Then, clang::Stmt *IfNull = nullptr);
  clang::Expr *root(const rules::Value &V);
  clang::Expr *staticMember(const rules::Value &V,
                            const clang::TemplateArgument &Argument);
  clang::Stmt *withGlobal(const rules::Value &V, Use Then, clang::Stmt *IfNull);
  clang::Stmt *endEntry();
  clang::Stmt *reportEntry(clang::VarDecl *Position, clang::Expr *EndsAtNull,
                           llvm::ArrayRef<rules::Value> Parts);
  clang::Stmt *reportRange(clang::Expr *Range,
                           llvm::ArrayRef<rules::Value> Parts);
  clang::Stmt *reportArray(clang::Expr *Array, clang::Expr *Count,
                           llvm::ArrayRef<rules::Value> Parts);
  clang::Stmt *branchOnTruth(clang::Expr *Result, clang::Stmt *Then);
  clang::Stmt *reportEnumerator(tasktrail_role Role, clang::Expr *Result);
  clang::Stmt *reportInteger(tasktrail_role Role, clang::Expr *Result);
  clang::Stmt *steps(const rules::Value &V, size_t Next, clang::Expr *SoFar,
                     Use Then, clang::Stmt *IfNull);
  clang::Stmt *report(tasktrail_role Role, clang::Expr *Result,
                      clang::Expr *Limit = nullptr);
  clang::Stmt *callValueHook(const EntryPoint &Called, tasktrail_role Role,
                             llvm::ArrayRef<clang::Expr *> Rest);
  std::nullptr_t fail(const rules::Value &V, const llvm::Twine &Why,
                      bool IsAbsent = false);

  Synthesizer &Make;
  const clang::FunctionDecl *Callee;
  const rules::Match &Matched;
  clang::ParmVarDecl *Self;
  llvm::ArrayRef<clang::ParmVarDecl *> Parameters;
  Misfit &Problem;
  /// The current one of `entries`.
  clang::VarDecl *Element = nullptr;
};

} // namespace tasktrail::plugin

#endif

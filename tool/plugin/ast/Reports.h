// Builds the statements of a probe that give values to the runtime.
//
// A value's type chooses the hook, as in
//
//   __tasktrail_value_text(part, v.data(), v.size());
//
// A function returns null if the value does not fit, as in Values.h.

#ifndef TASKTRAIL_PLUGIN_AST_REPORTS_H
#define TASKTRAIL_PLUGIN_AST_REPORTS_H

#include "plugin/ast/Values.h"
#include "tasktrail/detail/abi.h"

namespace tasktrail::plugin {

class ReportBuilder {
public:
  ReportBuilder(Synthesizer &Make, ValueBuilder &Values)
      : Make(Make), Values(Values) {}

  /// Gives a key, name, stage or label to the runtime.
  clang::Stmt *reportPart(tasktrail_role Role, const rules::Value &V,
                          const rules::Value *Size);
  /// Gives one key, made of \p Parts, for each element of \p Entries.
  clang::Stmt *reportEntries(const rules::Value &Entries,
                             const rules::Value *Count,
                             llvm::ArrayRef<rules::Value> Parts);
  clang::Stmt *reportAliases(const rules::Value &V);
  clang::Stmt *reportInstance(const rules::Value &V);

private:
  clang::Stmt *endEntry();
  clang::Stmt *reportEntry(clang::VarDecl *Position, clang::Expr *EndsAtNull,
                           llvm::ArrayRef<rules::Value> Parts);
  clang::Stmt *reportRange(clang::Expr *Range,
                           llvm::ArrayRef<rules::Value> Parts);
  clang::Stmt *reportArray(clang::Expr *Array, clang::Expr *Count,
                           llvm::ArrayRef<rules::Value> Parts);
  clang::Stmt *reportEnumerator(tasktrail_role Role, clang::Expr *Result);
  clang::Stmt *reportInteger(tasktrail_role Role, clang::Expr *Result);
  clang::Stmt *report(tasktrail_role Role, clang::Expr *Result,
                      clang::Expr *Limit = nullptr);
  clang::Stmt *callValueHook(const EntryPoint &Called, tasktrail_role Role,
                             llvm::ArrayRef<clang::Expr *> Rest);

  Synthesizer &Make;
  ValueBuilder &Values;
};

} // namespace tasktrail::plugin

#endif

// Says why a rule's value does not fit a callee.

#ifndef TASKTRAIL_PLUGIN_AST_MISFIT_H
#define TASKTRAIL_PLUGIN_AST_MISFIT_H

#include "rules/Names.h"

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

/// A function's name or a type, in quotes, for a message.
std::string quoted(const clang::FunctionDecl *F);
std::string quoted(clang::QualType T, const clang::ASTContext &Ctx);

/// Says which parameter \p F lacks, and which it might have been.
Misfit missingParameter(const clang::FunctionDecl *F, const rules::Value &V);

/// Says which member \p Owner lacks, and which it might have been.
std::string noSuchMember(clang::QualType Owner, const rules::Value::Step &Step,
                         const clang::ASTContext &Ctx);

/// Says which global the file lacks, and which it might have been.
std::string noSuchGlobal(const rules::Value &V, clang::ASTContext &Ctx);

} // namespace tasktrail::plugin

#endif

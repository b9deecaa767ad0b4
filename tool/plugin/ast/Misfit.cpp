#include "plugin/ast/Misfit.h"
#include "support/NearMisses.h"
#include "clang/AST/ASTContext.h"

using namespace clang;
using tasktrail::rules::Value;

namespace tasktrail::plugin {

std::string quoted(const FunctionDecl *F) {
  return "'" + rules::ruleName(F) + "'";
}

std::string quoted(QualType T, const ASTContext &Ctx) {
  return "'" + T.getUnqualifiedType().getAsString(Ctx.getPrintingPolicy()) +
         "'";
}

Misfit missingParameter(const FunctionDecl *F, const Value &V) {
  if (V.From == Value::Root::Position)
    return {&V,
            quoted(F) + " has no argument " + std::to_string(V.Index) +
                "; it takes " + std::to_string(F->getNumParams()) +
                ", counted from 0",
            true};
  std::vector<std::string> Names;
  for (const FunctionDecl *Redeclaration : F->redecls())
    for (const ParmVarDecl *Parameter : Redeclaration->parameters())
      if (Parameter->getIdentifier())
        Names.push_back(Parameter->getName().str());
  return {&V,
          quoted(F) + " has no parameter '" + V.Name + "'" +
              didYouMean(V.Name, Names, "$"),
          true};
}

std::string noSuchMember(QualType Owner, const Value::Step &Step,
                         const ASTContext &Ctx) {
  std::vector<std::string> Names;
  if (const RecordDecl *Class = Owner->getAsRecordDecl())
    for (const Decl *Member : Class->decls())
      if (const auto *Named = dyn_cast<NamedDecl>(Member))
        if (Named->getIdentifier() && !Named->isImplicit())
          Names.push_back(Named->getName().str() +
                          (Named->getAsFunction() ? "()" : ""));
  std::string Written = Step.Member + (Step.IsCall ? "()" : "");
  if (llvm::is_contained(Names, Written))
    return "'" + Written + "' of " + quoted(Owner, Ctx) +
           " cannot be used here";
  return quoted(Owner, Ctx) + " has no member '" + Written + "'" +
         didYouMean(Written, Names);
}

std::string noSuchGlobal(const Value &V, ASTContext &Ctx) {
  return "this file declares no global '" + V.Name + "'" +
         didYouMean(V.Name, rules::globalsBeside(Ctx, V.Name), "$::");
}

} // namespace tasktrail::plugin

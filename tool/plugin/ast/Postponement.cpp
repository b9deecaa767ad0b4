#include "plugin/ast/Postponement.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclGroup.h"

using namespace clang;

namespace tasktrail::plugin {

/// Constructor and destructor functions run in the order of their emission, and
/// the versions of a function are gathered as they are emitted.
bool Postponement::isPossible(const FunctionDecl *F) {
  return !F->hasAttr<ConstructorAttr>() && !F->hasAttr<DestructorAttr>() &&
         !F->isMultiVersion();
}

void Postponement::hide(ArrayRef<FunctionDecl *> Functions) {
  Groups.emplace_back();
  for (FunctionDecl *F : Functions) {
    // CodeGen waits with an implicit instantiation, but not an explicit one.
    if (F->getTemplateSpecializationKind() == TSK_ImplicitInstantiation ||
        !F->doesThisDeclarationHaveABody() ||
        !F->getASTContext().DeclMustBeEmitted(F))
      continue;
    Postponed.insert(F);
    Groups.back().emplace_back(F, F->getBody());
    F->setBody(nullptr);
  }
}

void Postponement::restore() {
  for (auto [F, Body] : Groups.back())
    F->setBody(Body);
  Groups.pop_back();
}

void Postponement::release(ASTConsumer &CodeGen) {
  for (FunctionDecl *F : Postponed.takeVector())
    CodeGen.HandleTopLevelDecl(DeclGroupRef(F));
}

} // namespace tasktrail::plugin

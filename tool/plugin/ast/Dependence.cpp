#include "plugin/ast/Dependence.h"

using namespace clang;

namespace tasktrail::plugin {

/// A callee may see a function by pointer or by reference, so both count.
Dependence::Dependence(QualType Callable)
    : Base((Callable->isPointerType() ? Callable->getPointeeType() : Callable)
               .getCanonicalType()
               .getTypePtr()) {}

bool Dependence::of(QualType T) {
  if (T.isNull())
    return false;
  const Type *Plain = T.getCanonicalType().getTypePtr();
  if (Plain == Base)
    return true;
  if (const TagDecl *Tag = Plain->getAsTagDecl())
    return of(Tag);
  if (const auto *Function = dyn_cast<FunctionProtoType>(Plain))
    return of(Function->getReturnType()) ||
           llvm::any_of(Function->param_types(),
                        [&](QualType Parameter) { return of(Parameter); });
  if (const auto *Array = dyn_cast<ArrayType>(Plain))
    return of(Array->getElementType());
  if (const auto *Member = dyn_cast<MemberPointerType>(Plain))
    if (of(Member->getMostRecentCXXRecordDecl()))
      return true;
  return of(Plain->getPointeeType());
}

bool Dependence::of(ArrayRef<TemplateArgument> Arguments) {
  return llvm::any_of(Arguments, [&](const TemplateArgument &Argument) {
    switch (Argument.getKind()) {
    case TemplateArgument::Type:
      return of(Argument.getAsType());
    case TemplateArgument::Declaration:
      return of(Argument.getAsDecl());
    case TemplateArgument::Pack:
      return of(Argument.getPackAsArray());
    default:
      return false;
    }
  });
}

bool Dependence::of(const Decl *D) {
  if (!D || isa<NamespaceDecl, TranslationUnitDecl>(D))
    return false;
  if (auto [Entry, IsNew] = Known.try_emplace(D, false); !IsNew)
    return Entry->second;
  const TemplateArgumentList *Arguments = nullptr;
  if (const auto *F = dyn_cast<FunctionDecl>(D))
    Arguments = F->getTemplateSpecializationArgs();
  else if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
    Arguments = &Class->getTemplateArgs();
  else if (const auto *Variable = dyn_cast<VarTemplateSpecializationDecl>(D))
    Arguments = &Variable->getTemplateArgs();
  bool Depends = (Arguments && of(Arguments->asArray())) ||
                 of(cast<Decl>(D->getDeclContext()));
  return Known[D] = Depends;
}

} // namespace tasktrail::plugin

#include "rules/Factories.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace tasktrail::rules {

static const CXXRecordDecl *classAt(const NamedDecl *Template, size_t Index) {
  auto Arguments = templateArguments(Template);
  return Index < Arguments.size() &&
                 Arguments[Index].getKind() == TemplateArgument::Type
             ? Arguments[Index].getAsType()->getAsCXXRecordDecl()
             : nullptr;
}

/// A variant's factories name the alternative, or give its number.
static const CXXRecordDecl *alternativeOf(const CXXMethodDecl *Factory) {
  TemplateArgument Chosen = templateArguments(Factory).front();
  return Chosen.getKind() == TemplateArgument::Integral
             ? classAt(Factory->getParent(),
                       Chosen.getAsIntegral().getZExtValue())
             : classAt(Factory, 0);
}

static unsigned startOfPack(const FunctionTemplateDecl *Factory) {
  ArrayRef<ParmVarDecl *> Parameters =
      Factory->getTemplatedDecl()->parameters();
  return !Parameters.empty() && Parameters.back()->isParameterPack()
             ? Parameters.size() - 1
             : 0;
}

Product findProduct(const FunctionDecl *Factory) {
  // A container's method builds the container's element.
  const auto *Method = dyn_cast<CXXMethodDecl>(Factory);
  const NamedDecl *Owner = Factory;
  if (Method)
    Owner = Method->getParent();
  if (!StringRef(ruleName(Factory)).starts_with("std::"))
    return {classAt(Owner, 0), 0};
  if (!Factory->getPrimaryTemplate())
    return {};

  Product Made = {classAt(Owner, 0),
                  startOfPack(Factory->getPrimaryTemplate())};
  if (Method && simpleName(Owner) == "variant")
    Made.Class = alternativeOf(Method);
  // Of a pair, the first argument makes the first member. try_emplace has that
  // one ahead of its pack.
  if (Method && simpleName(Owner).ends_with("map"))
    return {classAt(Owner, 1),
            Made.Offset + (simpleName(Factory) != "try_emplace")};
  if (Made.Class && ruleName(Made.Class) == "std::pair")
    return {classAt(Made.Class, 1), Made.Offset + 1};
  return Made;
}

} // namespace tasktrail::rules

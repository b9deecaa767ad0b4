// Tells which types and declarations were instantiated for one type.

#ifndef TASKTRAIL_PLUGIN_AST_DEPENDENCE_H
#define TASKTRAIL_PLUGIN_AST_DEPENDENCE_H

#include "clang/AST/DeclTemplate.h"

namespace tasktrail::plugin {

class Dependence {
public:
  explicit Dependence(clang::QualType Callable);

  /// Whether \p T is the callable's type or is made from it. Its wrapper is.
  bool of(clang::QualType T);
  /// Whether \p D, or anything around it, has such a template argument.
  bool of(const clang::Decl *D);

private:
  bool of(llvm::ArrayRef<clang::TemplateArgument> Arguments);

  const clang::Type *Base;
  llvm::DenseMap<const clang::Decl *, bool> Known;
};

} // namespace tasktrail::plugin

#endif

#include "scan/Origins.h"
#include "scan/Expressions.h"

using namespace clang;

namespace tasktrail::scan {

Origins::Origins(const FunctionDecl *F) {
  for (unsigned I = 0; I != std::min(F->getNumParams(), 64U); ++I)
    Known[F->getParamDecl(I)] = Parameters(1) << I;
}

void Origins::declare(const VarDecl *Local) {
  Parameters From = of(Local->getInit());
  Known[Local] = From;
}

void Origins::taint(const Expr *Target, Parameters With) {
  while (Target && With) {
    Target = bare(Target);
    if (const VarDecl *Variable = variableOf(Target);
        Variable && Variable->isLocalVarDecl())
      Known[Variable] |= With;
    std::optional<Access> Member = accessOf(Target);
    Target = Member ? Member->Base : operandOf(Target);
  }
}

Parameters Origins::of(const Stmt *S) const {
  if (!S)
    return 0;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
    return of(Reference->getDecl());
  Parameters Found = 0;
  for (const Stmt *Child : S->children())
    Found |= of(Child);
  return Found;
}

} // namespace tasktrail::scan

// `key: name` is the text "name", though `$name` is far more likely meant.

#include "rules/Literals.h"
#include "rules/Syntax.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace tasktrail::rules {

/// The variable or field of a name, which may be qualified, within \p Scope.
static const NamedDecl *findVariable(const DeclContext *Scope, StringRef Name) {
  auto [First, Rest] = Name.split("::");
  if (First.empty() || Scope->isTransparentContext())
    return nullptr;
  for (const NamedDecl *Each :
       Scope->lookup(&Scope->getParentASTContext().Idents.get(First))) {
    const NamedDecl *Found = Each->getUnderlyingDecl();
    if (Rest.empty() && isa<VarDecl, FieldDecl>(Found))
      return Found;
    if (!Rest.empty() && isa<NamespaceDecl, RecordDecl>(Found))
      return findVariable(cast<DeclContext>(Found), Rest);
  }
  return nullptr;
}

/// What the literal may have been meant for, or empty.
static std::string otherReading(const FunctionDecl *F, const Match &M,
                                const Value &V) {
  auto Meant = llvm::expectedToOptional(parseValue("$" + V.Text, V.Where));
  if (Meant && Meant->From == Value::Root::Parameter && M.parameter(F, *Meant))
    return "; write '$" + V.Text +
           "' for the argument, or put the text in quotes";
  StringRef Root = StringRef(V.Text).split('.').first.split("->").first;
  std::string Steps = V.Text.substr(Root.size());
  Root.consume_front("::");
  for (const DeclContext *Scope = F->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const NamedDecl *Found = findVariable(Scope, Root))
      return isa<FieldDecl>(Found)
                 ? "; write 'this->" + V.Text +
                       "' for the member, or put the text in quotes"
                 : ", and not as the variable of that name; write '$::" +
                       ruleName(Found) + Steps +
                       "' for that, or put the text in quotes";
  return "";
}

void adviseOnLiterals(const FunctionDecl *F, const Match &M,
                      std::vector<Fault> &Faults) {
  const Rule &R = M.rule();
  if (R.isPreset())
    return;
  auto Check = [&](const Value &V) {
    if (V.From != Value::Root::Literal || !V.IsBare)
      return;
    if (std::string Other = otherReading(F, M, V); !Other.empty())
      Faults.push_back({V.Where, "'" + V.Text + "' is taken as text" + Other,
                        /*IsAdvice=*/true});
  };
  llvm::for_each(M.Plays == Role::Remove ? R.RemoveKey : R.Values, Check);
  if (R.Instance)
    Check(*R.Instance);
}

} // namespace tasktrail::rules

#include "plugin/ast/Facts.h"
#include "plugin/ast/Callable.h"
#include "plugin/ast/Constants.h"
#include "plugin/ast/Holders.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace tasktrail::rules;

namespace tasktrail::plugin {

static const Decl *parentOf(const Decl *D) {
  const DeclContext *Scope = D->getDeclContext();
  return Scope ? cast<Decl>(Scope) : nullptr;
}

static const FunctionDecl *enclosingFunction(const Decl *D) {
  for (; D; D = parentOf(D))
    if (const auto *F = dyn_cast<FunctionDecl>(D);
        F && !isLambdaCallOperator(F))
      return F;
  return nullptr;
}

std::string functionName(const Decl *Owner) {
  const FunctionDecl *F = enclosingFunction(Owner);
  if (!F)
    return "";
  std::string Name = ruleName(F);
  if (isa<CXXDestructorDecl>(F))
    Name.insert(Name.size() - simpleName(F).size(), "~");
  return Name;
}

static bool isInPool(const Decl *D, Matcher &Rules) {
  for (; D; D = parentOf(D))
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
      if (!Class->isLambda() && Rules.isPool(Class))
        return true;
  return false;
}

/// How a library uses its own functions is no business of its preset, however
/// its headers are included.
static bool isInsideLibrary(const Call &Site, const Decl *Owner) {
  const SourceManager &SM = Owner->getASTContext().getSourceManager();
  SourceLocation Use = SM.getExpansionLoc(Site.Whole->getExprLoc());
  const Decl *Library = outermostNamespace(Site.Callee);
  return SM.isInSystemHeader(Use) ||
         (Library && Library == outermostNamespace(Owner) &&
          !SM.isInMainFile(Use));
}

static bool mentions(const Stmt *Node, const ParmVarDecl *Parameter) {
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Node))
    return Name->getDecl() == Parameter;
  return Node && llvm::any_of(Node->children(), [&](const Stmt *Child) {
           return mentions(Child, Parameter);
         });
}

/// Whether \p Site is inside another spawning function, and hands on its work.
static bool forwardsWork(const Expr *Work, const Rule &R, const Decl *Owner,
                         CalleeTable &Callees) {
  const FunctionDecl *Outer = enclosingFunction(Owner);
  std::optional<unsigned> Index = Outer ? Callees.tag(Outer) : std::nullopt;
  if (!Index)
    return false;
  for (const Match &M : Callees.matches(*Index))
    if (M.Plays == Role::Except && &M.rule() == &R)
      return true;
  // An adapter may well take over at the function that another leads to.
  if (R.Form == SpawnForm::Adapted)
    return false;
  for (const Match *M : chooseSpawns(Outer, Callees.matches(*Index)))
    for (const std::optional<Value> *Given :
         {&M->rule().Subject, &M->rule().Data})
      if (std::optional<unsigned> Parameter =
              *Given ? M->parameter(Outer, **Given) : std::nullopt)
        if (mentions(Work, Outer->getParamDecl(*Parameter)))
          return true;
  return false;
}

/// The call whose result \p Argument is, or is converted from.
static Call creatingCall(Expr *Argument) {
  for (Expr *Last = nullptr; Argument != Last;) {
    Last = Argument;
    Argument = Argument->IgnoreImplicit()->IgnoreParenCasts();
    Call Inner(Argument);
    bool PassesOn = isa<CXXConstructExpr>(Argument) ||
                    (Inner.Callee && Inner.Callee->getBuiltinID());
    if (PassesOn && Inner.Arguments.size() == 1)
      Argument = Inner.Arguments[0];
  }
  return Call(isa<CallExpr>(Argument) && Argument->isPRValue() ? Argument
                                                               : nullptr);
}

static void noteCoroutine(const Call &Site, const Match &M, unsigned Subject,
                          CalleeTable &Callees, CallFacts &Facts) {
  Call Creator = creatingCall(Site.Arguments[Subject]);
  if (!Creator.Callee)
    return;
  Facts.Coroutine = {Creator.location(), Callees.tagAlways(Creator.Callee)};
  auto ComesFirst = [&](const Value &V) {
    std::optional<unsigned> Read = M.parameter(Site.Callee, V);
    return !Read || *Read < Subject;
  };
  Facts.StageComesFirst = llvm::all_of(M.rule().Values, ComesFirst);
  Facts.ConditionComesFirst = llvm::all_of(M.rule().When, ComesFirst) &&
                              llvm::all_of(M.rule().Unless, ComesFirst);
}

SmallVector<Match, 1> noteCall(const Call &Site, const Decl *Owner,
                               CalleeTable &Callees) {
  std::optional<unsigned> Index = Callees.tag(Site.Callee);
  if (!Index)
    return {};
  auto [Entry, IsFirst] =
      Callees.plan().Facts.try_emplace({Site.location(), *Index});
  CallFacts &Facts = Entry->second;
  Facts.Function = functionName(Owner);
  Facts.InLibrary = isInsideLibrary(Site, Owner);

  ArrayRef<Match> Matches = Callees.matches(*Index);
  for (const Match &M : Matches) {
    if (M.Plays == Role::Spawn || M.Plays == Role::SpawnThrough)
      Facts.InPool = isInPool(Owner, Callees.matcher());
    if (M.Plays == Role::Add || M.Plays == Role::Spawn || M.IsFactory)
      for (std::string &Constant : constantValues(Site, M))
        Facts.ConstantValues[&M.rule()].insert(std::move(Constant));
  }

  SmallVector<Match, 1> ToWrap;
  for (const Match *M : chooseSpawns(Site.Callee, Matches)) {
    const Rule &R = M->rule();
    std::optional<unsigned> Subject = M->parameter(Site.Callee, *R.Subject);
    if (!Subject || *Subject >= Site.Arguments.size())
      continue;
    Facts.IsNoSpawn |=
        forwardsWork(Site.Arguments[*Subject], R, Owner, Callees) ||
        (R.isPreset() && R.Form != SpawnForm::Object &&
         R.Form != SpawnForm::Adapted && Facts.InLibrary);
    if (Facts.IsNoSpawn)
      return {};
    if (R.Form == SpawnForm::Coroutine)
      noteCoroutine(Site, *M, *Subject, Callees, Facts);
    if (R.Form != SpawnForm::Callable)
      continue;
    Expr *Work = Site.Arguments[*Subject];
    Facts.IsTemporary = (IsFirst || Facts.IsTemporary) && boundTemporary(Work);
    Facts.IsNewlyFilled =
        (IsFirst || Facts.IsNewlyFilled) && isNewlyFilled(Work);
    IsFirst = false;
    if (classifyCallable(Site.Callee, *Subject, R).How == Handover::Wrap)
      ToWrap.push_back(*M);
  }
  return ToWrap;
}

} // namespace tasktrail::plugin

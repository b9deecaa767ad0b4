// A rule names all of a function's overloads, and its values need not fit each.
// A value that fits none is a fault in the rules. Otherwise, a stage, label or
// job name that does not fit is left out, and any other value skips the sites.

#include "plugin/ast/Planner.h"
#include "plugin/ast/RuleCheck.h"
#include "plugin/ast/TaskDescriber.h"
#include "rules/Literals.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace tasktrail::rules;

namespace tasktrail::plugin {

/// The symbol for BodyMarker. It must be the same in every object, whatever its
/// folder or its version of C++.
static std::string bodyMarker(const FunctionDecl *F) {
  PrintingPolicy Policy{LangOptions()};
  Policy.AnonymousTagLocations = false;
  std::string Signature = ruleName(F);
  for (const ParmVarDecl *Parameter : F->parameters())
    Signature += "," + Parameter->getType()
                           .getCanonicalType()
                           .getUnqualifiedType()
                           .getAsString(Policy);
  return "__tasktrail_body." + llvm::utohexstr(llvm::xxh3_64bits(Signature));
}

/// A lambda has no name, so it goes by the function around it and its line.
static std::string functionTitle(const FunctionDecl *F) {
  if (!isLambdaCallOperator(F))
    return ruleName(F);
  const auto *Around =
      dyn_cast_or_null<FunctionDecl>(F->getNonClosureContext());
  return (Around ? ruleName(Around) : "lambda") + ":" +
         std::to_string(
             F->getASTContext().getSourceManager().getExpansionLineNumber(
                 F->getLocation()));
}

/// Whether a function that plays the same role in both rules gets one hook.
static bool areAlternatives(const Rule &First, const Rule &Second, Role Plays) {
  if (&First == &Second)
    return true;
  if (Plays == Role::Except || Plays == Role::Spawn ||
      First.Store != StoreForm::None || Second.Store != StoreForm::None)
    return false;
  if (Plays == Role::Job || Plays == Role::Compile || Plays == Role::Run ||
      Plays == Role::Wait)
    return true;
  if (Plays == Role::SpawnThrough && First.isPreset() && Second.isPreset())
    return true;
  return First.Title == Second.Title || First.isPreset() != Second.isPreset();
}

/// Whether `when` and `unless` are about a function that plays this role.
static bool obeysCondition(Role Plays) {
  return llvm::is_contained({Role::Add, Role::Job, Role::Describe, Role::Spawn,
                             Role::Compile, Role::Wait, Role::Switch},
                            Plays);
}

/// Whether \p Later has the calls for which the condition of \p Use fails. A
/// user's rule leaves none to a preset's.
static bool leavesCalls(const AppliedRule &Use, const Match &Later) {
  const Rule &R = Later.rule();
  return Use.Plays == Later.Plays && obeysCondition(Use.Plays) &&
         Use.Of->isConditional() && Use.Skipped.empty() && Use.Of != &R &&
         Use.Of->isPreset() == R.isPreset() &&
         areAlternatives(*Use.Of, R, Use.Plays);
}

namespace {

class Planner {
public:
  Planner(unsigned Index, CalleeTable &Callees, Synthesizer &Make,
          Holders &Refills)
      : Index(Index), Callees(Callees), Make(Make),
        F(Callees.function(Index)->getMostRecentDecl()),
        Tasks(F, functionTitle(F), Callees.matcher(), Make, Refills) {}

  Callee plan();
  std::vector<FunctionDecl *> Probes;

private:
  void planMatch(const Match &M);
  Misfit addProbes(const Match &M, AppliedRule &Use, const ProbeTask &Task);
  Misfit addCondition(const Match &M, AppliedRule &Use);
  Misfit tryProbes(const Match &M, AppliedRule &Use, const ProbeTask &Task);

  unsigned Index;
  CalleeTable &Callees;
  Synthesizer &Make;
  const FunctionDecl *F;
  TaskDescriber Tasks;
  Callee Result;
};

} // namespace

Misfit Planner::addProbes(const Match &M, AppliedRule &Use,
                          const ProbeTask &Task) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  bool HasVTT = isa<CXXConstructorDecl, CXXDestructorDecl>(F) &&
                Method->getParent()->getNumVBases();
  Misfit Problem;
  for (bool WithVTT : {false, true}) {
    if (Task.isEmpty() || (WithVTT && !HasVTT))
      break;
    std::string Name =
        (ProbePrefix + Twine(Index) + "." + Twine(Probes.size())).str();
    FunctionDecl *Probe =
        buildProbe(Make, Callees.matcher(), F, M, Task, Name, WithVTT, Problem);
    if (!Probe)
      break;
    Probes.push_back(Probe);
    (Task.Conditions.empty() ? Use.Probes : Use.Conditions).push_back(Name);
  }
  return Problem;
}

Misfit Planner::addCondition(const Match &M, AppliedRule &Use) {
  ProbeTask Task;
  for (const AppliedRule &Earlier : Result.Applied)
    if (leavesCalls(Earlier, M))
      Task.Conditions.push_back(
          {Earlier.Of->When, Earlier.Of->Unless, /*MustHold=*/false});
  if (obeysCondition(M.Plays) && M.rule().isConditional())
    Task.Conditions.push_back({M.rule().When, M.rule().Unless});
  return addProbes(M, Use, Task);
}

/// An adapter may meet a version of its library that it was not written for.
Misfit Planner::tryProbes(const Match &M, AppliedRule &Use,
                          const ProbeTask &Task) {
  if (Task.Adapter.empty() && Task.ValueAdapter.empty())
    return addProbes(M, Use, Task);
  std::set<const Source *> &Misfits = Callees.plan().Misfits;
  size_t Before = Probes.size();
  Misfit Problem;
  if (!Misfits.count(M.rule().Where.In) &&
      Make.tryOut([&] { Problem = addProbes(M, Use, Task); }))
    return Problem;
  Misfits.insert(M.rule().Where.In);
  Probes.resize(Before);
  Use.Probes.clear();
  return {nullptr, "the adapter does not fit this version of the library"};
}

/// One `spawns` rule may name many functions, so a site is listed under the one
/// that matched. But the runtime pairs a user's `through` with its spawn by
/// that name, and any factory is a `through` for a constructor.
static std::string siteName(const Match &M, const RuleSet &Rules) {
  const Rule &R = M.rule();
  bool HasHelpers = (R.Form != SpawnForm::Callable &&
                     (M.IsFactory || isa<CXXConstructorDecl>(M.Named))) ||
                    llvm::any_of(Rules.Targets, [&](const Target &T) {
                      return T.Of == &R && T.Plays == Role::SpawnThrough;
                    });
  if (HasHelpers && !R.isPreset())
    return "";
  const std::string &Written = M.By->Function.Text;
  return StringRef(Written).contains('*') ? ruleName(M.Named) : Written;
}

void Planner::planMatch(const Match &M) {
  adviseOnLiterals(F, M, Callees.plan().Rules.Faults);
  AppliedRule Use{M.Plays, &M.rule()};
  Use.IsFactory = M.IsFactory;
  if (M.Plays == Role::Spawn || M.Plays == Role::SpawnThrough ||
      M.Plays == Role::Take || (M.Plays == Role::Run && M.rule().isPreset()))
    Use.Name = siteName(M, Callees.plan().Rules);
  ProbeTask Task;
  Misfit Problem = Tasks.describe(M, Use, Task);
  if (Problem.Why.empty())
    Problem = addCondition(M, Use);
  if (Problem.Why.empty())
    Problem = tryProbes(M, Use, Task);
  // A name stands for all of a function's lambdas, so its values choose.
  if (Problem.IsAbsent && M.Plays == Role::Job && isLambdaCallOperator(F) &&
      Callees.matcher().annotationLocation(M.By->Function.Where.In).isInvalid())
    return;
  checkRule(F, Result.HasBody, M, Task, Problem, Make, Callees);

  // A preset does not mean an overload that lacks the parameter that it names.
  if (Problem.IsAbsent && M.rule().isPreset())
    return;
  const Value &OwnName = Tasks.ownName();
  Value Title;
  Title.Text = M.rule().Title;
  auto IsAtFault = [&](const Value &V) { return &V == Problem.Of; };
  while (Problem.Of && M.Plays != Role::Add && M.Plays != Role::Remove &&
         M.Plays != Role::Describe) {
    if (llvm::any_of(Task.Group, IsAtFault) && Problem.Of != &OwnName)
      Task.Group = OwnName;
    else if (Problem.Of == Task.TraceParent)
      Task.TraceParent = nullptr;
    else if (Problem.Of != &Title && !Task.Parts.empty() &&
             (Problem.Of == Task.PartSize ||
              llvm::any_of(Task.Parts, IsAtFault)))
      Task.Parts = M.Plays == Role::Job ? ArrayRef(Title) : ArrayRef<Value>();
    else
      break;
    Problem = addProbes(M, Use, Task);
  }
  Use.Skipped = Problem.Why;

  if (llvm::is_contained(
          {Role::Job, Role::Until, Role::Describe, Role::Exit, Role::Run},
          M.Plays))
    Use.BodyMarker = bodyMarker(M.Named);
  Result.Applied.push_back(std::move(Use));
}

Callee Planner::plan() {
  Result.Name = Tasks.ownName().Text;
  if (const FunctionDecl *Definition = F->getDefinition()) {
    Result.HasBody = F->getTemplateSpecializationKind() !=
                     TSK_ExplicitInstantiationDeclaration;
    Result.Definition = Definition->getLocation().getRawEncoding();
    if (isa<CXXConstructorDecl>(F))
      Result.VariantCall = Definition->getEndLoc().getRawEncoding();
  }

  // If several rules give the callee the same role, the first that fits
  // applies.
  std::vector<AppliedRule> &Applied = Result.Applied;
  auto Spawns = chooseSpawns(F, Callees.matches(Index));
  for (const Match &M : Callees.matches(Index)) {
    auto IsRival = [&](const AppliedRule &Use) {
      return Use.Plays == M.Plays && !leavesCalls(Use, M) &&
             areAlternatives(*Use.Of, M.rule(), M.Plays);
    };
    size_t Rival = llvm::find_if(Applied, IsRival) - Applied.begin();
    size_t Before = Applied.size();
    if ((Rival != Before && Applied[Rival].Skipped.empty()) ||
        (M.Plays == Role::Spawn && !llvm::is_contained(Spawns, &M)))
      continue;
    planMatch(M);
    if (Rival != Before && Applied.size() != Before)
      Applied.erase(Applied.back().Skipped.empty() ? Applied.begin() + Rival
                                                   : Applied.end() - 1);
  }

  // An overload that has no key may forward to one that has, so its caller is
  // made the site, as for `through`.
  for (size_t I = 0, Count = Applied.size(); I != Count; ++I)
    if (Applied[I].Plays == Role::Add && !Applied[I].Skipped.empty() &&
        Applied[I].Of->Store == StoreForm::None)
      Applied.push_back({Role::AddThrough, Applied[I].Of});
  return std::move(Result);
}

std::vector<FunctionDecl *> planCallee(unsigned Index, CalleeTable &Callees,
                                       Synthesizer &Make, Holders &Refills) {
  if (!Callees.function(Index))
    return {};
  Planner One(Index, Callees, Make, Refills);
  Callee Planned = One.plan();
  Callees.plan().Callees[Index] = std::move(Planned);
  return std::move(One.Probes);
}

} // namespace tasktrail::plugin

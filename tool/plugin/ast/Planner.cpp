// A rule names all of a function's overloads, and its values need not fit each.
// A value that fits none is a fault in the rules. Otherwise, a stage, label or
// job name that does not fit is left out, and any other value skips the sites.

#include "plugin/ast/Planner.h"
#include "plugin/ast/Probe.h"
#include "rules/Literals.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace tasktrail::rules;

namespace tasktrail::plugin {

static const Value *pointerOrNull(const std::optional<Value> &V) {
  return V ? &*V : nullptr;
}

static bool fitsOneRegister(QualType T, const ASTContext &Ctx) {
  return T->isPointerType() || T->isReferenceType() ||
         (T->isIntegralOrEnumerationType() && Ctx.getTypeSize(T) <= 64);
}

/// Which of a C callback's parameters receives \p Data: the only one of that
/// type.
static std::optional<unsigned> findDataIndex(QualType Callback, QualType Data,
                                             const ASTContext &Ctx) {
  constexpr unsigned MaxParameters = 5;
  const auto *Type =
      Callback->isFunctionPointerType()
          ? Callback->getPointeeType()->getAs<FunctionProtoType>()
          : nullptr;
  if (!Type || !Data->isPointerType() || Type->isVariadic() ||
      Type->getCallConv() != CC_C || Type->getNumParams() > MaxParameters ||
      !(Type->getReturnType()->isVoidType() ||
        fitsOneRegister(Type->getReturnType(), Ctx)))
    return std::nullopt;
  SmallVector<unsigned, 2> Candidates;
  for (auto [Index, Parameter] : llvm::enumerate(Type->param_types())) {
    if (!fitsOneRegister(Parameter, Ctx))
      return std::nullopt;
    if (Ctx.hasSameUnqualifiedType(Parameter, Data))
      Candidates.push_back(Index);
  }
  return Candidates.size() == 1 ? std::optional(Candidates[0]) : std::nullopt;
}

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
      : Index(Index), Callees(Callees), Make(Make), Refills(Refills),
        F(Callees.function(Index)->getMostRecentDecl()) {}

  Callee plan();
  std::vector<FunctionDecl *> Probes;

private:
  void planMatch(const Match &M);
  Misfit describe(const Match &M, AppliedRule &Use, ProbeTask &Task);
  Misfit describeSpawn(const Match &M, AppliedRule &Use, ProbeTask &Task);
  Misfit describeCallable(const Match &M, unsigned Subject, AppliedRule &Use,
                          ProbeTask &Task);
  bool describeCarried(const Match &M, unsigned Subject, ProbeTask &Task);
  Misfit addProbes(const Match &M, AppliedRule &Use, const ProbeTask &Task);
  Misfit addCondition(const Match &M, AppliedRule &Use);
  Misfit tryProbes(const Match &M, AppliedRule &Use, const ProbeTask &Task);
  void checkRule(const Match &M, const ProbeTask &Task, const Misfit &Problem);
  bool mayFit(const FunctionDecl *Other, const Match &M, const ProbeTask &Task,
              const Value &V);

  unsigned Index;
  CalleeTable &Callees;
  Synthesizer &Make;
  Holders &Refills;
  const FunctionDecl *F;
  Callee Result;
  /// The object of a `runs-in` function whose rule has no `runs-on`.
  Value Receiver;
  /// A job's group, if its rule gives none that fits.
  Value OwnName;
  /// The state of a callable that carries its task.
  Value Carried;
};

} // namespace

/// A std::packaged_task cannot be refilled, as its future would be left behind.
bool Planner::describeCarried(const Match &M, unsigned Subject,
                              ProbeTask &Task) {
  const Value *State =
      Callees.matcher().findCarriedState(F->getParamDecl(Subject)
                                             ->getType()
                                             .getNonReferenceType()
                                             ->getAsCXXRecordDecl());
  if (!State)
    return false;
  Carried = *M.rule().Subject;
  Carried.Steps = State->Steps;
  Carried.Steps[0].IsArrow = false;
  Task.Object = &Carried;
  Task.How = Handover::Carry;
  return true;
}

Misfit Planner::describeCallable(const Match &M, unsigned Subject,
                                 AppliedRule &Use, ProbeTask &Task) {
  if (describeCarried(M, Subject, Task))
    return {};
  CallableParameter Parameter = classifyCallable(F, Subject, M.rule());
  Handover How = Parameter.How;
  // A holder that could not be wrapped may yet be refilled.
  if (How == Handover::Wrap && !M.rule().isPreset() && !M.rule().OnlyVoid)
    How = classifyDeducedHolder(F->getParamDecl(Subject)->getType());
  if (How == Handover::Rewrap || How == Handover::Lend) {
    Refill Planned = Refills.plan(F, Subject, How, M.rule());
    Parameter = {Planned.How, Planned.WhyNot};
    Use.Limits = Planned.Limits;
    Task.Words = Planned.Words;
  }
  switch (Parameter.How) {
  case Handover::None:
    return {&*M.rule().Subject, Parameter.WhyNot};
  case Handover::Refused:
  case Handover::Carry:
  case Handover::Adapt:
    return {nullptr, Parameter.WhyNot};
  case Handover::Wrap:
    // Any call that still has this callee was not rewritten.
    return {nullptr, "the call is in a place that cannot be rewritten"};
  case Handover::Lend: {
    QualType Holder = F->getParamDecl(Subject)->getType().getNonReferenceType();
    Use.StorageAlignment =
        std::max(Make.Ctx.getTypeAlignInChars(Holder),
                 Make.Ctx.getTypeAlignInChars(Make.Ctx.VoidPtrTy))
            .getQuantity();
    Use.StorageSize =
        llvm::alignTo(Use.StorageAlignment +
                          Make.Ctx.getTypeSizeInChars(Holder).getQuantity(),
                      Use.StorageAlignment);
    [[fallthrough]];
  }
  case Handover::Arm:
  case Handover::Rewrap:
    Task.How = Parameter.How;
    Task.Operands = {Subject};
  }
  return {};
}

/// An object's task lasts over several runs if its destructor will forget it,
/// or if the runs are of its parts, as a preset's and a `runs-on` member's are.
static bool consumesObject(const Match &M) {
  const Rule &R = M.rule();
  if (R.isPreset())
    return R.RunsOnce;
  if (R.RunsOn)
    return R.RunsOn->Steps.empty();
  const auto *Method = dyn_cast<CXXMethodDecl>(M.Named);
  return !Method || Method->getParent()->hasTrivialDestructor();
}

Misfit Planner::describeSpawn(const Match &M, AppliedRule &Use,
                              ProbeTask &Task) {
  const Rule &R = M.rule();
  if (R.Form == SpawnForm::Object) {
    Task.Object = &*R.Subject;
    return {};
  }
  std::optional<unsigned> Subject = M.parameter(F, *R.Subject);
  if (!Subject)
    return missingParameter(F, *R.Subject);
  if (R.Form == SpawnForm::Callable)
    return describeCallable(M, *Subject, Use, Task);
  if (R.Form == SpawnForm::Coroutine || R.Form == SpawnForm::Unfollowed)
    return {nullptr, R.Because};
  if (R.Form == SpawnForm::Adapted) {
    Task.How = Handover::Adapt;
    Task.Adapter = R.Adapter;
    for (auto [Index, Parameter] : llvm::enumerate(F->parameters()))
      if (Parameter->getType()->isPointerType())
        Task.Operands.push_back(Index);
    return {};
  }

  std::optional<unsigned> Data = M.parameter(F, *R.Data);
  if (!Data)
    return missingParameter(F, *R.Data);
  QualType Callback = F->getParamDecl(*Subject)->getType();
  if (!Callback->isFunctionPointerType())
    return {&*R.Subject, "'" + R.Subject->Text + "' is not a function pointer"};
  std::optional<unsigned> DataIndex =
      findDataIndex(Callback, F->getParamDecl(*Data)->getType(), Make.Ctx);
  if (!DataIndex)
    return {nullptr, "a callback must take up to five integers or pointers, "
                     "exactly one of which has the type of the data"};
  if (Make.Ctx.getLangOpts().Sanitize.hasOneOf(SanitizerKind::CFIICall |
                                               SanitizerKind::KCFI))
    return {nullptr,
            "control flow integrity would reject the swapped callback"};
  Use.DataIndex = *DataIndex;
  Task.Operands = {*Subject, *Data};
  return {};
}

static void describeKey(const Rule &R, ArrayRef<Value> Key, ProbeTask &Task) {
  Task.Parts = Key;
  Task.ValueAdapter = R.Adapter;
  if (llvm::any_of(
          Key, [](const Value &V) { return V.From == Value::Root::Element; })) {
    Task.Entries = pointerOrNull(R.Entries);
    Task.Count = pointerOrNull(R.Count);
  }
}

Misfit Planner::describe(const Match &M, AppliedRule &Use, ProbeTask &Task) {
  const Rule &R = M.rule();
  bool CallsAdapter = M.Plays == Role::Add || M.Plays == Role::Remove ||
                      M.Plays == Role::Compile ||
                      (M.Plays == Role::Spawn && R.Form == SpawnForm::Adapted);
  if (CallsAdapter && !R.Adapter.empty() && !Make.preludeHas(R.Adapter))
    return {nullptr, "the library's adapter could not be compiled in"};
  switch (M.Plays) {
  case Role::Add:
    describeKey(R, R.Values, Task);
    Task.Aliases = pointerOrNull(R.Aliases);
    Task.Instance = pointerOrNull(R.Instance);
    break;
  case Role::Remove:
    describeKey(R, R.RemoveKey, Task);
    [[fallthrough]];
  case Role::Reset:
    Task.Instance = pointerOrNull(R.Instance);
    break;
  case Role::Job:
    OwnName.Text = functionTitle(F);
    Task.Parts = R.Values;
    if (isLambdaCallOperator(F) && R.Values[0].Text == R.Title)
      Task.Parts = OwnName;
    Task.Group = R.Group;
    Task.TraceParent = pointerOrNull(R.TraceParent);
    // The reader takes the rule's title for a job that has no group.
    if (R.Group.empty() && OwnName.Text != R.Title)
      Task.Group = OwnName;
    Task.Link = R.Link;
    Task.PartOf = R.PartOf;
    Use.Step = M.By->Step;
    break;
  case Role::Describe:
    Task.Parts = R.Values;
    Task.Group = R.Group;
    Task.Link = R.Link;
    Task.PartOf = R.PartOf;
    break;
  case Role::Spawn:
    Task.Parts = R.Values;
    return describeSpawn(M, Use, Task);
  case Role::Run:
  case Role::Forget:
    Receiver.From =
        F->isCXXInstanceMember() ? Value::Root::This : Value::Root::Position;
    Receiver.Text = F->isCXXInstanceMember() ? "this" : "$0";
    Receiver.Where = M.By->Function.Where;
    Task.Object = R.RunsOn ? &*R.RunsOn : &Receiver;
    Use.ConsumesObject = consumesObject(M);
    break;
  case Role::Take:
  case Role::Switch:
    Task.Object = pointerOrNull(R.Subject);
    break;
  case Role::Compile:
    Task.Parts = R.Values;
    Task.PartSize = pointerOrNull(R.LabelSize);
    Task.Adapter = R.Adapter;
    break;
  case Role::Until:
  case Role::Exit:
  case Role::AddThrough:
  case Role::SpawnThrough:
  case Role::CompileWait:
  case Role::Wait:
  case Role::Except:
    break;
  }
  return {};
}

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

bool Planner::mayFit(const FunctionDecl *Other, const Match &M,
                     const ProbeTask &Task, const Value &V) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Other))
    if (Constructor->isCopyOrMoveConstructor())
      return false;
  if (V.From == Value::Root::TemplateArgument)
    return V.OfClass
               ? M.templateArgument(F, V).has_value()
               : Other->isTemplated() || !templateArguments(Other).empty();
  if (V.From == Value::Root::Global)
    return false;
  if (V.From == Value::Root::This)
    return Other->isCXXInstanceMember() &&
           (Other->isTemplated() || !F->isCXXInstanceMember());
  std::optional<unsigned> Parameter =
      findParameter(Other, V.From == Value::Root::Element ? *Task.Entries : V);
  if (Other->isTemplated())
    return Parameter ? Other->getParamDecl(*Parameter)
                               ->getType()
                               ->isDependentType() ||
                           Other != F->getTemplateInstantiationPattern(false)
                     : V.From == Value::Root::Position &&
                           llvm::any_of(Other->parameters(),
                                        [](const ParmVarDecl *P) {
                                          return P->isParameterPack();
                                        });
  if (!Parameter || declaresSameEntity(Other, F))
    return false;
  auto IsThis = [&](const Value &Each) { return &Each == &V; };
  bool IsTested = llvm::any_of(M.rule().When, IsThis) ||
                  llvm::any_of(M.rule().Unless, IsThis);
  if (!IsTested && V.isArgument() && M.Plays == Role::Spawn &&
      Task.How == Handover::None)
    return true;
  ProbeTask Alone;
  if (IsTested)
    Alone.Conditions.push_back({V, {}});
  else if (Task.Entries)
    Alone = Task;
  else if (&V == Task.Object)
    Alone.Object = &V;
  else if (&V == Task.Aliases)
    Alone.Aliases = &V;
  else if (&V == Task.Instance)
    Alone.Instance = &V;
  else
    Alone.Parts = V;
  Misfit Ignored;
  return buildProbe(Make, Callees.matcher(), Other, {M.Plays, M.By, Other},
                    Alone, ProbePrefix, /*WithVTT=*/false, Ignored);
}

/// Reports a value that can fit no overload or instantiation of the callee.
void Planner::checkRule(const Match &M, const ProbeTask &Task,
                        const Misfit &Problem) {
  if (!Problem.Of || M.rule().isPreset() || M.IsFactory)
    return;
  // Only `scan` can tell that no file declares a global. Where the hook is in
  // the body, the file that has the body is the one that counts.
  if (Problem.IsUndeclared) {
    if ((M.Plays != Role::Job && M.Plays != Role::Describe) || Result.HasBody)
      Callees.plan().Rules.Faults.push_back(
          {Problem.Of->Where, Problem.Why, /*IsAdvice=*/true});
    return;
  }
  // The user did not choose a map's method, or how its key is read.
  if (M.rule().Store != StoreForm::None &&
      Problem.Of->From != Value::Root::Global)
    return;
  // One rule may name several functions, and a value suit just some of them.
  std::deque<Target> &Targets = Callees.plan().Rules.Targets;
  if (llvm::any_of(Targets, [&](const Target &T) {
        return &T != M.By && T.Of == M.By->Of && T.Plays == M.Plays;
      }))
    return;

  SmallVector<const FunctionDecl *, 4> Overloads;
  if (const FunctionDecl *Pattern = F->getTemplateInstantiationPattern(false))
    Overloads.push_back(Pattern);
  for (const NamedDecl *Found :
       M.Named->getDeclContext()->getRedeclContext()->lookup(
           M.Named->getDeclName()))
    if (const FunctionDecl *Other = Found->getUnderlyingDecl()->getAsFunction())
      Overloads.push_back(Other);
  if (llvm::none_of(Overloads, [&](const FunctionDecl *Other) {
        return mayFit(Other, M, Task, *Problem.Of);
      }))
    Callees.plan().Rules.Faults.push_back({Problem.Of->Where, Problem.Why});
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
  Misfit Problem = describe(M, Use, Task);
  if (Problem.Why.empty())
    Problem = addCondition(M, Use);
  if (Problem.Why.empty())
    Problem = tryProbes(M, Use, Task);
  // A name stands for all of a function's lambdas, so its values choose.
  if (Problem.IsAbsent && M.Plays == Role::Job && isLambdaCallOperator(F) &&
      Callees.matcher().annotationLocation(M.By->Function.Where.In).isInvalid())
    return;
  checkRule(M, Task, Problem);

  // A preset does not mean an overload that lacks the parameter that it names.
  if (Problem.IsAbsent && M.rule().isPreset())
    return;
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
  Result.Name = functionTitle(F);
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

#include "plugin/ir/Sites.h"
#include "plugin/ir/Forwarding.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using tasktrail::rules::Role;
using tasktrail::rules::SpawnForm;

namespace tasktrail::plugin {

static SiteKind kindOf(Role Plays) {
  switch (Plays) {
  case Role::Add:
    return SiteKind::Add;
  case Role::Remove:
    return SiteKind::Remove;
  case Role::AddThrough:
    return SiteKind::AddThrough;
  case Role::Reset:
    return SiteKind::Reset;
  case Role::Job:
    return SiteKind::Job;
  case Role::Until:
    return SiteKind::Until;
  case Role::Describe:
    return SiteKind::JobDetail;
  case Role::Exit:
    return SiteKind::Exit;
  case Role::Spawn:
    return SiteKind::Spawn;
  case Role::SpawnThrough:
    return SiteKind::SpawnThrough;
  case Role::Run:
  case Role::Take:
    return SiteKind::Run;
  case Role::Compile:
    return SiteKind::Compile;
  case Role::CompileWait:
    return SiteKind::CompileWait;
  case Role::Wait:
    return SiteKind::Wait;
  case Role::Switch:
    return SiteKind::Switch;
  case Role::Forget:
  case Role::Except:
    break;
  }
  llvm_unreachable("this role has no entry in the table");
}

static bool isInBody(Role Plays) {
  return is_contained({Role::Job, Role::Until, Role::Describe, Role::Exit,
                       Role::Run, Role::Reset, Role::Forget},
                      Plays);
}

std::string nameFromSymbol(const Function &F) {
  std::string Symbol = F.getName().str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Symbol.c_str()))
    return StringRef(Symbol).starts_with("__cxx_global") ? "" : Symbol;
  char *Name = Demangler.getFunctionName(nullptr, nullptr);
  std::string Result = Name ? Name : "";
  std::free(Name);
  return Result;
}

namespace {

class SiteFinder {
public:
  SiteFinder(const Plan &P, const TaggedFunction &In, const Probes &Readers,
             Forwarding &Forwards, SiteTable &Table, std::vector<Site> &Found)
      : P(P), In(In), Readers(Readers), Forwards(Forwards), Table(Table),
        Found(Found) {}

  void find();

private:
  bool parentPlays(Role Plays, const rules::Rule &R) const;
  bool isSite(const AppliedRule &Use, const Callee &Target,
              const CallFacts *Facts, const Position &Where) const;
  void addCall(const TaggedCall &Tagged, const AppliedRule &Use,
               CallKey Written);
  void addDestruction(const TaggedCall &Tagged, const AppliedRule &Use);
  bool compilesInBody(const Callee &Self, const AppliedRule &Use) const;
  void addBody(const Callee &Self, const AppliedRule &Use);
  StringRef checkProbe(Site &S, FunctionType *Type);
  StringRef checkCall(Site &S, const TaggedCall &Tagged,
                      const CallFacts &Facts);
  StringRef findCreator(Site &S, const TaggedCall &Tagged,
                        const CallFacts &Facts);
  void record(Site &S, RawLocation Location, const Position &Where,
              const CallFacts &Facts, StringRef Skipped);

  const Plan &P;
  const TaggedFunction &In;
  const Probes &Readers;
  Forwarding &Forwards;
  SiteTable &Table;
  std::vector<Site> &Found;
};

} // namespace

bool SiteFinder::parentPlays(Role Plays, const rules::Rule &R) const {
  return In.Index &&
         any_of(P.Callees[*In.Index].Applied, [&](const AppliedRule &Use) {
           return Use.Plays == Plays && Use.Of->Title == R.Title &&
                  Use.Skipped.empty();
         });
}

bool SiteFinder::isSite(const AppliedRule &Use, const Callee &Target,
                        const CallFacts *Facts, const Position &Where) const {
  if (Use.Plays == Role::Except || parentPlays(Role::Except, *Use.Of))
    return false;
  if (isInBody(Use.Plays))
    return !Use.BodyMarker.empty() && !Target.HasBody;
  // An overload that forwards to another removes the key just once.
  if (Use.Plays == Role::Remove)
    return !parentPlays(Role::Remove, *Use.Of);
  // A preset names the calls that users write, and not those that they lead to.
  if ((Use.Plays == Role::Wait || Use.Plays == Role::Take) &&
      Use.Of->isPreset())
    return !(Facts ? Facts->InLibrary : Where.InSystemHeader);
  if (Use.Plays != Role::Spawn)
    return true;
  if (Facts)
    return !Facts->IsNoSpawn && !Facts->TakesEmptyCallables;
  // The AST side did not walk this call. In a system header it is a library's
  // call of itself or is inside a factory, and mostly no site.
  return !Where.InSystemHeader || Use.Of->Form == SpawnForm::Object ||
         Use.Of->Form == SpawnForm::Adapted ||
         (!Use.Of->isPreset() && Use.Of->Form != SpawnForm::Callable);
}

/// The safety net: operands are handed on only if their types are identical.
StringRef SiteFinder::checkProbe(Site &S, FunctionType *Type) {
  const char *Unexpected =
      "the call's arguments are passed in an unexpected way";
  if (!S.Use->Skipped.empty())
    return S.Use->Skipped;
  S.Condition = Readers.find(S.Use->Conditions, Type);
  if (!S.Condition && !S.Use->Conditions.empty())
    return Unexpected;
  if (S.Use->Probes.empty())
    return "";
  S.Reader = Readers.find(S.Use->Probes, Type);
  bool NeedsOperands =
      S.Use->Of->Form == SpawnForm::Callback || S.Use->StorageSize;
  if (!S.Reader || (is_contained(S.Reader->Marked, std::nullopt) &&
                    (NeedsOperands || S.Reader->Changed.empty())))
    return Unexpected;
  return "";
}

StringRef SiteFinder::findCreator(Site &S, const TaggedCall &Tagged,
                                  const CallFacts &Facts) {
  CallBase *Creator = nullptr;
  for (const TaggedCall *Earlier = In.Calls.data(); Earlier != &Tagged;
       ++Earlier)
    if (Earlier->Key == Facts.Coroutine)
      Creator = Earlier->Call;
  if (!Creator)
    return "the argument is not a call that creates a coroutine";
  S.Creator = Creator;
  DominatorTree Dominators(*In.F);
  auto IsReady = [&](const Probe &Reader) {
    return all_of(seq(Reader.operandCount()), [&](unsigned I) {
      return Reader.Body->getArg(I)->use_empty() ||
             Dominators.dominates(Tagged.Call->getArgOperand(I), Creator);
    });
  };
  if (S.Condition && !(Facts.ConditionComesFirst && IsReady(*S.Condition)))
    return "the condition is not known until after the coroutine is created";
  if (!S.Reader)
    return "";

  // The task is spawned before the coroutine argument is evaluated, so the
  // stage must be a constant or have been computed by then.
  auto Constants = Facts.ConstantValues.find(S.Use->Of);
  if (Constants != Facts.ConstantValues.end() &&
      Constants->second.size() == 1) {
    S.ConstantStage = *Constants->second.begin();
    S.Reader = nullptr;
    return "";
  }
  return Facts.StageComesFirst && IsReady(*S.Reader)
             ? ""
             : "the stage is not known until after the coroutine is created";
}

StringRef SiteFinder::checkCall(Site &S, const TaggedCall &Tagged,
                                const CallFacts &Facts) {
  const AppliedRule &Use = *S.Use;
  bool IsSpawn = Use.Plays == Role::Spawn;
  if (IsSpawn && !Use.Skipped.empty() && !Facts.Unwrapped.empty())
    return Facts.Unwrapped;
  if (!Facts.IsTemporary && !Use.Limits.UnlessTemporary.empty())
    return Use.Limits.UnlessTemporary;
  if (!Facts.IsNewlyFilled && !Use.Limits.UnlessNewlyFilled.empty())
    return Use.Limits.UnlessNewlyFilled;
  StringRef Why = checkProbe(S, Tagged.Call->getFunctionType());
  if (!Why.empty())
    return Why;
  if (IsSpawn && Use.Of->Form == SpawnForm::Coroutine)
    return findCreator(S, Tagged, Facts);
  if (Use.Plays == Role::Take && In.F->isPresplitCoroutine())
    return "the queue is read in a coroutine";
  if (!Tagged.Call->isMustTailCall())
    return "";
  S.Flags &= ~SiteScoped;
  bool NeedsScope =
      IsSpawn ? Use.StorageSize != 0
              : Use.Of->KeyInResult ||
                    (Use.Plays != Role::Add && Use.Plays != Role::Remove);
  return NeedsScope ? "nothing may follow a musttail call" : "";
}

void SiteFinder::record(Site &S, RawLocation Location, const Position &Where,
                        const CallFacts &Facts, StringRef Skipped) {
  const rules::Rule &R = *S.Use->Of;
  if (R.PrivateLabel)
    S.Flags |= SitePrivateLabel;
  if (R.HasUntil)
    S.Flags |= SiteHasUntil;
  if (R.Serial)
    S.Flags |= SiteSerial;
  if (R.Cached)
    S.Flags |= SiteCached;
  SiteEntry Entry = {
      kindOf(S.Use->Plays), R.Policy, S.Flags,     Where.Line,
      Where.Column,         R.Title,  Where.File,  Facts.Function,
      Where.Macro,          Skipped,  std::nullopt};
  if (R.OnlyLabels)
    Entry.Kind = SiteKind::CompileSource;
  if (!S.Use->Name.empty())
    Entry.Rule = S.Use->Name;
  if (!S.Waits.empty())
    Entry.Rule = S.Waits;
  auto Keys = Facts.ConstantValues.find(&R);
  bool Adds = S.Use->Plays == Role::Add ||
              (S.Use->Plays == Role::AddThrough && S.Use->IsFactory);
  bool HasKeys = Adds && Keys != Facts.ConstantValues.end();
  if (!HasKeys || S.Use->Plays != Role::Add)
    S.Number = Table.add(Entry);
  if (HasKeys) {
    Entry.Kind = SiteKind::Add;
    for (const std::string &Key : Keys->second) {
      Entry.Key = Key;
      unsigned Number = Table.add(Entry);
      if (S.Use->Plays == Role::Add)
        S.Number = Number;
    }
  }
  if (Skipped.empty())
    Found.push_back(S);
  else
    P.Remark(Location, Entry.Rule, Skipped);
}

/// \p Written is the call in the source that stands for this one.
void SiteFinder::addCall(const TaggedCall &Tagged, const AppliedRule &Use,
                         CallKey Written) {
  const Callee &Target = P.Callees[Tagged.Key.second];
  auto Known = P.Facts.find(Written);
  const CallFacts *Facts = Known == P.Facts.end() ? nullptr : &Known->second;
  Position Where = P.Locate(Written.first);
  if (!isSite(Use, Target, Facts, Where))
    return;
  CallFacts Guessed;
  if (!Facts) {
    Guessed.Function = nameFromSymbol(*In.F);
    Facts = &Guessed;
  }

  const rules::Rule &R = *Use.Of;
  Site S = {&Use, In.F, Tagged.Call};
  // A library that is only declared here is taken to be prebuilt, and so to
  // have no sites inside it.
  if (Use.Plays == Role::Add && R.Store == rules::StoreForm::None &&
      (!R.isPreset() || Target.HasBody) && Forwards.mayReachAdd(*Tagged.Call))
    S.Flags |= SiteScoped;
  if (Use.Plays == Role::Add && parentPlays(Role::Add, R))
    S.Flags |= SiteForwarding;
  if (R.isPreset() &&
      (Use.Plays == Role::SpawnThrough ||
       (Use.Plays == Role::Spawn &&
        (R.Form == SpawnForm::Object || R.Form == SpawnForm::Adapted))))
    S.Flags |= SiteForwarding;
  if (R.StartsThread && Facts->InPool)
    S.Flags |= SiteWorker;
  if (R.StartsThread)
    S.Flags |= SiteThread;
  if (R.Form == SpawnForm::Coroutine || R.ReturnsCoroutine)
    S.Flags |= SiteCreatesCoroutine;
  if (R.KeepsData)
    S.Flags |= SiteKeepsData;
  if (R.OpaqueData)
    S.Flags |= SiteOpaqueData;
  if (R.IsLock)
    S.Flags |= SiteLock;
  S.IsNewlyFilled = Facts->IsNewlyFilled;
  if (Use.Plays == Role::Wait)
    S.Waits = R.InDestructor ? R.Title : Target.Name;
  record(S, Written.first, Where, *Facts, checkCall(S, Tagged, *Facts));
}

/// A destructor's implicit call has no location. Its site is the first call of
/// a rule on the same object, which is usually the spawn that made it.
void SiteFinder::addDestruction(const TaggedCall &Tagged,
                                const AppliedRule &Use) {
  for (const TaggedCall &Other : In.Calls)
    if (Other.Key.first && Other.Call->arg_size() &&
        Other.Call->getArgOperand(0) == Tagged.Call->getArgOperand(0))
      return addCall(Tagged, Use, Other.Key);
}

/// A compile's site is its call. The function's body gets the hook as well, for
/// calls through a pointer or from code that was built without the plugin. Only
/// the outermost compile counts, so no call counts twice.
bool SiteFinder::compilesInBody(const Callee &Self,
                                const AppliedRule &Use) const {
  const rules::Rule &R = *Use.Of;
  if (Use.Plays != Role::Compile || !Use.Skipped.empty() || R.OnlyLabels ||
      R.LabelOf || !R.Adapter.empty() || In.F->isPresplitCoroutine())
    return false;
  if (In.F->hasLocalLinkage() && !In.F->hasAddressTaken())
    return false;
  // A library's inline functions would be sites of every file that uses them.
  return !R.isPreset() || In.F->hasLocalLinkage() ||
         (In.F->hasExternalLinkage() &&
          !P.Locate(Self.Definition).InSystemHeader);
}

void SiteFinder::addBody(const Callee &Self, const AppliedRule &Use) {
  Site S = {&Use, In.F, nullptr};
  StringRef Skipped = checkProbe(S, In.F->getFunctionType());
  if (Use.Plays == Role::Forget) {
    if (Skipped.empty())
      Found.push_back(S);
    return;
  }
  if (In.F->isPresplitCoroutine()) {
    S.Flags |= SiteCoroutine;
    if (In.F->isVarArg())
      Skipped = "the coroutine is variadic";
    if (Use.Step)
      Skipped = "a coroutine cannot be a step of a job";
  }
  if (any_of(*In.F,
             [](BasicBlock &B) { return B.getTerminatingMustTailCall(); }))
    Skipped = "nothing may follow a musttail call";
  if (In.F->hasFnAttribute(Attribute::Naked))
    Skipped = "the function is naked";
  if (Use.Plays == Role::Compile &&
      any_of(P.Rules.Targets, [&](const rules::Target &T) {
        return T.Of == Use.Of && T.Plays == Role::Except;
      })) {
    if (!In.F->hasAddressTaken())
      return;
    Skipped = "calls through a pointer are not counted, since the function "
              "cannot tell them from those that 'except' leaves out";
  }
  CallFacts Facts;
  Facts.Function = Self.Name;
  record(S, Self.Definition, P.Locate(Self.Definition), Facts, Skipped);
}

void SiteFinder::find() {
  // Thunks and constructor variants forward a call that was seen already.
  bool OnlyForwards = In.F->getName().starts_with("_ZT");
  for (const TaggedCall &Tagged : In.Calls) {
    auto [Location, Index] = Tagged.Key;
    if (auto Known = P.Facts.find(Tagged.Key); Known != P.Facts.end())
      for (unsigned OnMap : Known->second.OnMaps)
        for (const AppliedRule &Use : P.Callees[OnMap].Applied)
          addCall(Tagged, Use, Tagged.Key);
    if (Index == In.Index && Location == P.Callees[Index].VariantCall)
      OnlyForwards = true;
    else
      for (const AppliedRule &Use : P.Callees[Index].Applied)
        if (Location)
          addCall(Tagged, Use, Tagged.Key);
        else if (Use.Plays == Role::Wait && Use.Of->InDestructor)
          addDestruction(Tagged, Use);
  }
  if (!In.Index || OnlyForwards || In.F->isDeclaration())
    return;
  const Callee &Self = P.Callees[*In.Index];
  for (const AppliedRule &Use : Self.Applied)
    if ((isInBody(Use.Plays) || compilesInBody(Self, Use)) &&
        (Self.HasBody || !In.F->isDeclarationForLinker()))
      addBody(Self, Use);
}

std::vector<Site> findSites(const Plan &P, ArrayRef<TaggedFunction> Functions,
                            const Probes &Readers, SiteTable &Table) {
  std::vector<Site> Found;
  Forwarding Forwards(P, Functions);
  for (const TaggedFunction &In : Functions)
    SiteFinder(P, In, Readers, Forwards, Table, Found).find();
  return Found;
}

} // namespace tasktrail::plugin

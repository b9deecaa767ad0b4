#include "plugin/ast/TaskDescriber.h"
#include "clang/AST/ASTLambda.h"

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

/// A std::packaged_task cannot be refilled, as its future would be left behind.
bool TaskDescriber::describeCarried(const Match &M, unsigned Subject,
                                    ProbeTask &Task) {
  const Value *State = Rules.findCarriedState(F->getParamDecl(Subject)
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

Misfit TaskDescriber::describeCallable(const Match &M, unsigned Subject,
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

Misfit TaskDescriber::describeSpawn(const Match &M, AppliedRule &Use,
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
  if (R.Store == StoreForm::Map)
    Task.OnMap = &R;
  if (llvm::any_of(
          Key, [](const Value &V) { return V.From == Value::Root::Element; })) {
    Task.Entries = pointerOrNull(R.Entries);
    Task.Count = pointerOrNull(R.Count);
  }
}

Misfit TaskDescriber::describe(const Match &M, AppliedRule &Use,
                               ProbeTask &Task) {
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
    Task.MayReturnName = !Use.Step;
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

} // namespace tasktrail::plugin

// A site becomes, in outline:
//
//   mark = 0
//   if (__tasktrail_on && <the rule's condition>) {
//     values = probe(<the call's operands>)
//     mark = __tasktrail_<hook>(site, values)
//   }
//   <the call>
//   if (mark) __tasktrail_leave(mark)     // after an exception, too

#include "plugin/ir/Instrument.h"
#include "plugin/ir/CompileLabels.h"
#include "plugin/ir/ControlFlow.h"
#include "plugin/ir/Coroutines.h"
#include "plugin/ir/Takes.h"
#include "tasktrail/detail/abi.h"

using namespace llvm;
using tasktrail::rules::Role;
using tasktrail::rules::SpawnForm;

namespace tasktrail::plugin {
namespace {

class Instrumenter {
public:
  Instrumenter(const Site &S, SiteTable &Table, Emitter &B)
      : S(S), H(*S.Use), Table(Table), B(B) {}

  void instrumentCall(CallBase &Call);
  void instrumentBody();

private:
  Value *site() { return Table.site(S.Number); }
  Value *testCondition(Instruction *Before, ArrayRef<Value *> Operands);
  Guarded ifWanted(Instruction *Before, ArrayRef<Value *> Operands);
  void callProbe(ArrayRef<Value *> Operands, Value *Storage = nullptr);
  Value *callHooks(Instruction *Before, ArrayRef<Value *> Operands,
                   bool UnlessInBody = false);
  Value *callHook(Instruction *Before);
  Value *openAnchored(Instruction *Before);
  Value *callWithValues(Instruction *Before, const EntryPoint &Called,
                        ArrayRef<Value *> More = {});
  GlobalVariable *bodyMarker();
  void addFromResult(CallBase &Call);
  void spawnCallable(CallBase &Call);
  void spawnCallback(CallBase &Call);
  void spawnCoroutine(CallBase &Call);
  void switchStacks(CallBase &Call);

  const Site &S;
  const AppliedRule &H;
  SiteTable &Table;
  Emitter &B;
  // The probe's results.
  Value *Results = nullptr, *Values = nullptr, *Object = nullptr;
};

} // namespace

static SmallVector<Value *, 8> operandsOf(CallBase &Call) {
  return SmallVector<Value *, 8>(Call.args());
}

/// The operands that \p Reader takes. Those that it does not read are null, as
/// they may not have been computed yet. Variadic ones are left behind.
static SmallVector<Value *, 8> operandsFor(const Probe &Reader,
                                           ArrayRef<Value *> Operands) {
  SmallVector<Value *, 8> Taken(Operands.take_front(Reader.operandCount()));
  for (auto [Index, Operand] : enumerate(Taken))
    if (Reader.Body->getArg(Index)->use_empty())
      Operand = Constant::getNullValue(Operand->getType());
  return Taken;
}

/// The flag is set until the first hook has read the options, and a condition
/// that fails leads to no hook. So a harmless one goes first.
Value *Instrumenter::testCondition(Instruction *Before,
                                   ArrayRef<Value *> Operands) {
  Guarded MayBeOn = B.ifOn(Before);
  B.hook(hooks::current);
  Guarded On = B.ifOn(MayBeOn.End);
  SmallVector<Value *, 8> Arguments = operandsFor(*S.Condition, Operands);
  Arguments.append(ProbeExtraParameters, B.null());
  return MayBeOn.result(On.result(B.CreateExtractValue(
      B.CreateCall(S.Condition->Body, Arguments), Probe::Values)));
}

Guarded Instrumenter::ifWanted(Instruction *Before,
                               ArrayRef<Value *> Operands) {
  return S.Condition ? B.ifNonZero(Before, testCondition(Before, Operands))
                     : B.ifOn(Before);
}

void Instrumenter::callProbe(ArrayRef<Value *> Operands, Value *Storage) {
  Values = B.getInt32(0);
  Object = B.null();
  if (!S.Reader)
    return;
  SmallVector<Value *, 8> Arguments = operandsFor(*S.Reader, Operands);
  Arguments.push_back(H.Plays == Role::Forget ? B.null() : site());
  Arguments.push_back(Storage ? Storage : B.null());
  Arguments.push_back(S.IsNewlyFilled ? site() : B.null());
  Results = B.CreateCall(S.Reader->Body, Arguments);
  Values = B.CreateExtractValue(Results, Probe::Values);
  Object = B.CreateExtractValue(Results, Probe::Object);
}

/// With no values, the runtime is not recording after all.
Value *Instrumenter::callWithValues(Instruction *Before,
                                    const EntryPoint &Called,
                                    ArrayRef<Value *> More) {
  Guarded Code = B.ifNonZero(Before, Values);
  SmallVector<Value *, 3> Arguments = {site(), Values};
  append_range(Arguments, More);
  Value *Mark = B.hook(Called, Arguments);
  return Called.Result == AbiType::Void ? nullptr : Code.result(Mark);
}

/// Returns the mark, if the hook opens a scope.
Value *Instrumenter::callHook(Instruction *Before) {
  switch (H.Plays) {
  case Role::Add: {
    Value *Mark = callWithValues(Before, hooks::add);
    return S.Flags & SiteScoped ? Mark : nullptr;
  }
  case Role::Remove:
    return callWithValues(Before, hooks::remove);
  case Role::Reset:
    return callWithValues(Before, hooks::reset);
  case Role::Job:
    return H.Step ? callWithValues(Before, hooks::job_step, B.getInt32(H.Step))
                  : callWithValues(Before, hooks::job);
  case Role::Describe:
    return callWithValues(Before, hooks::describe_job);
  case Role::Exit:
    // The mark of the thread's outermost scope.
    B.hook(hooks::fail, B.getInt32(1));
    return nullptr;
  case Role::Until:
    return B.hook(hooks::until, site());
  case Role::AddThrough:
  case Role::SpawnThrough:
    return B.hook(hooks::through, site());
  case Role::Spawn:
    if (H.Of->Continues)
      B.hook(hooks::hand_over);
    else
      B.hook(H.Of->Posts ? hooks::post_object : hooks::spawn_object,
             {site(), Values, Object});
    return nullptr;
  case Role::Run:
    return B.hook(
        H.ConsumesObject ? hooks::consume_object : hooks::enter_object, Object);
  case Role::Forget:
    // An object that was moved from has no state.
    B.ifNonZero(Before, Object);
    B.hook(hooks::forget_object, Object);
    return nullptr;
  case Role::Compile:
    if (Value *Of =
            S.Call ? labelledOperand(*H.Of, *cast<CallBase>(S.Call)) : nullptr)
      return B.hook(hooks::compile_object, {site(), Values, Of});
    return H.Of->Adapter.empty() ? B.hook(hooks::compile, {site(), Values})
                                 : nullptr;
  case Role::CompileWait:
    return B.hook(hooks::compile_wait, site());
  case Role::Wait:
    return B.hook(hooks::wait, site());
  case Role::Take:
  case Role::Switch:
  case Role::Except:
    break;
  }
  llvm_unreachable("this role has no single hook");
}

Value *Instrumenter::openAnchored(Instruction *Before) {
  auto [Canary, ReturnSlot] = prepareAnchor(Before, B);
  if (H.Plays == Role::Job && S.Reader && S.Reader->GivesName)
    return B.hook(hooks::job_named,
                  {site(), B.CreateExtractValue(Results, Probe::Name),
                   B.CreateExtractValue(Results, Probe::NameSize), Canary,
                   ReturnSlot});
  Value *Mark = callHook(Before);
  B.SetInsertPoint(Before);
  B.hook(hooks::anchor, {Mark, Canary, ReturnSlot});
  return Mark;
}

GlobalVariable *Instrumenter::bodyMarker() {
  if (GlobalVariable *Known = B.M.getNamedGlobal(H.BodyMarker))
    return Known;
  return new GlobalVariable(B.M, B.getInt8Ty(), /*isConstant=*/true,
                            GlobalValue::ExternalWeakLinkage, nullptr,
                            H.BodyMarker);
}

Value *Instrumenter::callHooks(Instruction *Before, ArrayRef<Value *> Operands,
                               bool UnlessInBody) {
  SmallVector<Guarded, 3> Guards = {B.ifOn(Before)};
  // Not folded, since the marker may yet be defined.
  if (UnlessInBody)
    Guards.push_back(B.ifNonZero(
        Guards[0].End,
        B.Insert(new ICmpInst(CmpInst::ICMP_EQ, bodyMarker(), B.null()))));
  if (S.Condition)
    Guards.push_back(ifWanted(Guards.back().End, Operands));
  callProbe(Operands);
  bool IsCharged = H.Plays == Role::Job || H.Plays == Role::Run ||
                   (H.Plays == Role::Compile && H.Of->Adapter.empty());
  Value *Mark =
      IsCharged ? openAnchored(Guards.back().End) : callHook(Guards.back().End);
  for (Guarded &Code : reverse(Guards))
    Mark = Mark ? Code.result(Mark) : nullptr;
  return Mark;
}

/// A result that comes in registers has the same bytes there as in memory.
void Instrumenter::addFromResult(CallBase &Call) {
  if (H.Of->ResetsIfEmpty) {
    B.ifOn(&Call);
    callProbe(operandsOf(Call));
  }
  Instruction *After = afterReturn(Call);
  Guarded On = ifWanted(After, operandsOf(Call));
  Value *Result = Call.getArgOperand(0);
  if (!Call.hasStructRetAttr()) {
    AllocaInst *Copy = B.local(*S.Parent, Call.getType());
    Copy->setAlignment(Align(16));
    B.CreateStore(&Call, Result = Copy);
  }
  callProbe(operandsOf(Call), Result);
  B.ifNonZero(On.End, Values);
  // The innermost of the add's callers is the call's own line.
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  B.hook(hooks::add, {site(), Values});
}

/// The probe spawns the task itself. What is left is to pass on what it
/// changed.
void Instrumenter::spawnCallable(CallBase &Call) {
  AllocaInst *Storage = nullptr;
  if (H.StorageSize) {
    Storage = B.local(*S.Parent, ArrayType::get(B.getInt8Ty(), H.StorageSize));
    Storage->setAlignment(Align(H.StorageAlignment));
  }
  Guarded Code = ifWanted(&Call, operandsOf(Call));
  callProbe(operandsOf(Call), Storage);
  for (auto [Position, Operand] : enumerate(S.Reader->Changed))
    Call.setArgOperand(Operand,
                       Code.result(B.CreateExtractValue(
                                       Results, Probe::FirstChanged + Position),
                                   Call.getArgOperand(Operand)));
  if (!Storage)
    return;

  Value *StandIn = Code.result(Object);
  unsigned Operand = *S.Reader->Marked.front();
  B.SetInsertPoint(&Call);
  Call.setArgOperand(Operand,
                     B.CreateSelect(B.CreateIsNull(StandIn),
                                    Call.getArgOperand(Operand), StandIn));
  B.afterCall(Call, [&](Instruction *Before) {
    B.ifNonZero(Before, StandIn);
    B.CreateCall(FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
                 B.CreateLoad(B.getPtrTy(), Storage), Storage)
        ->setDoesNotThrow();
  });
}

void Instrumenter::spawnCallback(CallBase &Call) {
  unsigned Operands[] = {*S.Reader->Marked[0], *S.Reader->Marked[1]};
  Value *Old[] = {Call.getArgOperand(Operands[0]),
                  Call.getArgOperand(Operands[1])};
  Guarded On = ifWanted(&Call, operandsOf(Call));
  // A null callback is often allowed, and must stay null.
  Guarded Given = B.ifNonZero(On.End, Old[0]);
  callProbe(operandsOf(Call));
  Value *DataIndex = B.getInt32(H.DataIndex);
  Value *Pair = H.Of->Stands
                    ? B.hook(hooks::stand_callback, {Old[0], Old[1], DataIndex})
                    : B.hook(hooks::spawn_callback,
                             {site(), Values, Old[0], Old[1], DataIndex});
  for (unsigned I : {0, 1})
    Call.setArgOperand(
        Operands[I],
        On.result(Given.result(B.CreateExtractValue(Pair, I), Old[I]), Old[I]));
}

/// The coroutine takes the task that is current while it is created.
void Instrumenter::spawnCoroutine(CallBase &Call) {
  auto &Creator = *cast<CallBase>(S.Creator);
  SmallVector<Value *, 8> Operands = operandsOf(Call);
  Guarded On = ifWanted(&Creator, Operands);
  callProbe(Operands);
  if (S.ConstantStage) {
    Values = B.hook(hooks::values_begin);
    B.ifNonZero(On.End, Values);
    B.hook(hooks::value_text, {B.getInt32(tasktrail_role_part),
                               B.CreateGlobalString(*S.ConstantStage),
                               B.getInt64(S.ConstantStage->size())});
    B.SetInsertPoint(On.End);
  }
  Value *Task = B.hook(hooks::spawn, {site(), Values});
  B.leaveAfter(Creator, On.result(B.hook(hooks::enter, Task)));
}

/// The open scopes wait on the stack that they belong to, so a fiber that is
/// never resumed leaks nothing.
void Instrumenter::switchStacks(CallBase &Call) {
  Guarded On = ifWanted(&Call, operandsOf(Call));
  Value *Size = B.hook(hooks::switch_size);
  Guarded Needed = B.ifNonZero(On.End, Size);
  Value *Top = B.CreateStackSave();
  AllocaInst *Buffer = B.CreateAlloca(B.getInt8Ty(), Size);
  Buffer->setAlignment(Align(16));
  callProbe(operandsOf(Call));
  B.hook(hooks::switch_out, {Buffer, Object});

  Value *Saved = On.result(Needed.result(Buffer));
  Top = On.result(Needed.result(Top));
  B.afterCall(Call, [&](Instruction *Before) {
    B.ifNonZero(Before, Saved);
    B.hook(hooks::switch_in, Saved);
    B.CreateStackRestore(Top);
  });
}

void Instrumenter::instrumentCall(CallBase &Call) {
  SpawnForm Form = H.Plays == Role::Spawn ? H.Of->Form : SpawnForm::None;
  if (Form == SpawnForm::Callable || Form == SpawnForm::Adapted)
    return spawnCallable(Call);
  if (H.Of->KeyInResult)
    return addFromResult(Call);
  if (H.Plays == Role::Take) {
    Guarded On = B.ifOn(&Call);
    callProbe(operandsOf(Call));
    return enterTakenTask(Call, On.result(Object), B);
  }
  if (Form == SpawnForm::Callback)
    return spawnCallback(Call);
  if (Form == SpawnForm::Coroutine)
    return spawnCoroutine(Call);
  if (H.Plays == Role::Switch)
    return switchStacks(Call);
  if (Form == SpawnForm::Object && !H.Of->isPreset())
    forgetLocalObjects(Call, B);
  labelMadeObject(*H.Of, Call, B, [&] {
    callProbe(operandsOf(Call));
    return Values;
  });
  if (H.Of->OnlyLabels)
    return;
  bool UnlessInBody = S.Call && !H.BodyMarker.empty();
  Value *Mark = callHooks(&Call, operandsOf(Call), UnlessInBody);
  if (H.Plays == Role::Wait)
    B.afterCall(Call, [&](Instruction *Before) {
      B.ifNonZero(Before, Mark);
      B.hook(hooks::end_wait, Mark);
    });
  else if (Mark)
    B.leaveAfter(Call, Mark);
}

void Instrumenter::instrumentBody() {
  Function &F = *S.Parent;
  if (!H.BodyMarker.empty() && bodyMarker()->isDeclaration()) {
    bodyMarker()->setInitializer(B.getInt8(1));
    bodyMarker()->setLinkage(GlobalValue::WeakAnyLinkage);
  }
  if (H.Of->Continues)
    return takeOverIndirectCalls(F, B);
  SmallVector<Value *, 8> Arguments(make_pointer_range(F.args()));
  if (F.isPresplitCoroutine()) {
    if (H.Plays == Role::Job) {
      // A call that is no job must not end the job that it is part of.
      Value *IsJob =
          S.Condition ? testCondition(startOfBody(F), Arguments) : B.getTrue();
      endJobWithCoroutine(F, IsJob, B);
      failJobWithCoroutine(F, IsJob, B);
    }
    return instrumentCall(wrapCoroutine(F));
  }
  if (Value *Mark = callHooks(startOfBody(F), Arguments))
    B.leaveAtExits(F, Mark);
}

void instrument(const Site &S, SiteTable &Table, Emitter &B) {
  Instrumenter One(S, Table, B);
  if (S.Call)
    One.instrumentCall(*cast<CallBase>(S.Call));
  else
    One.instrumentBody();
}

} // namespace tasktrail::plugin

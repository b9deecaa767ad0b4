// A wrapped callback has nothing to allocate or free.
//
// The library is given a thunk in place of the function. Each thunk is bound to
// one function for good, and finds the task in the object table by the data
// pointer. Whatever it finds, it calls the function with the same arguments.
//
// One function and pointer may be given again while the first call is still
// due. The two then cannot be told apart, so the entry counts the calls that
// are due in place of naming a task, and they run unattributed. Only if the
// rule says that the data is opaque does the second get a ticket in the
// pointer's unused top bits, and a thunk that takes it out again.

#include "tasks/Callbacks.h"
#include "base/HashTable.h"
#include "base/Loss.h"
#include "core/LaneGuard.h"
#include "internal/site_table.h"
#include "tasks/Jumps.h"
#include "tasks/Objects.h"
#include "tasks/Slices.h"
#include <unwind.h>

// NOLINTBEGIN(performance-no-int-to-ptr): the data is only passed on.

// Thunk N passes N as a sixth argument. So that its jump is a short one, a
// thunk sets only its place in a group, whose end adds the rest. On x86-64 the
// jumps are spelled out, so that an assembler cannot choose their sizes.
#if defined(__x86_64__)
#ifdef __CET__
#define TASKTRAIL_LANDING "endbr64\n"
#define TASKTRAIL_THUNK_SIZE 9
#define TASKTRAIL_GROUP_SIZE 12
#else
#define TASKTRAIL_LANDING
#define TASKTRAIL_THUNK_SIZE 5
#define TASKTRAIL_GROUP_SIZE 24
#endif
#define TASKTRAIL_THUNK                                                        \
  TASKTRAIL_LANDING "movb $.Lplace, %r9b\n.byte 0xeb\n.byte 1f - . - 1"
#define TASKTRAIL_GROUP_END                                                    \
  "movzbl %r9b, %r9d\n.byte 0x41, 0x81, 0xc1\n.long .Lfirst\n"                 \
  ".byte 0xe9\n.long tasktrail_run_callback - . - 4"
#define TASKTRAIL_GROUP_END_SIZE 16
#elif defined(__aarch64__)
#define TASKTRAIL_THUNK "hint #34\nmov w5, #.Lplace\nb 1f"
#define TASKTRAIL_THUNK_SIZE 12
#define TASKTRAIL_GROUP_SIZE 24
#define TASKTRAIL_GROUP_END "add w5, w5, #.Lfirst\nb tasktrail_run_callback"
#define TASKTRAIL_GROUP_END_SIZE 8
#else
#error "tasktrail supports x86-64 and AArch64"
#endif
#define TASKTRAIL_THUNK_COUNT 384
#define TASKTRAIL_QUOTE(Text) #Text
#define TASKTRAIL_EXPAND(Macro) TASKTRAIL_QUOTE(Macro)

// clang-format off
asm(".pushsection .text.tasktrail_thunks, \"ax\", @progbits\n"
    ".balign 16\n"
    ".hidden tasktrail_thunks\n"
    ".globl tasktrail_thunks\n"
    "tasktrail_thunks:\n"
    ".cfi_startproc\n"
    ".set .Lfirst, 0\n"
    ".rept " TASKTRAIL_EXPAND(TASKTRAIL_THUNK_COUNT / TASKTRAIL_GROUP_SIZE) "\n"
    ".set .Lplace, 0\n"
    ".rept " TASKTRAIL_EXPAND(TASKTRAIL_GROUP_SIZE) "\n"
    TASKTRAIL_THUNK "\n"
    ".set .Lplace, .Lplace + 1\n"
    ".endr\n"
    "1:\n"
    TASKTRAIL_GROUP_END "\n"
    ".set .Lfirst, .Lfirst + .Lplace\n"
    ".endr\n"
    ".cfi_endproc\n"
    ".popsection");
// clang-format on

namespace tasktrail::rt {

struct ThunkGroup {
  static constexpr size_t Size = TASKTRAIL_GROUP_SIZE;
  char Members[Size][TASKTRAIL_THUNK_SIZE];
  char End[TASKTRAIL_GROUP_END_SIZE];
};
[[gnu::visibility("hidden")]] extern ThunkGroup
    Thunks[TASKTRAIL_THUNK_COUNT / ThunkGroup::Size] asm("tasktrail_thunks");

namespace {

constexpr unsigned TicketShift = 48;

using Callback = uintptr_t (*)(uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                               uintptr_t);

enum class ThunkKind : uint8_t { Plain, Ticketed, Standing };

struct Binding {
  void *Function;
  unsigned DataIndex;
  ThunkKind Kind;
};

} // namespace

static Binding Bindings[TASKTRAIL_THUNK_COUNT];
static HashTable<Binding> BindingTable;
static std::atomic<uint32_t> NextTicket;

/// Null if every thunk is taken.
static const Binding *bind(const Binding &Wanted) {
  return BindingTable.intern(
      mixHash(reinterpret_cast<uintptr_t>(Wanted.Function), 0),
      [&](const Binding &Known) {
        return Known.Function == Wanted.Function &&
               Known.DataIndex == Wanted.DataIndex && Known.Kind == Wanted.Kind;
      },
      [&]() TASKTRAIL_NEEDS_LOCK -> Binding * {
        if (BindingTable.size() == std::size(Bindings))
          return nullptr;
        return &(Bindings[BindingTable.size()] = Wanted);
      });
}

static ObjectKey keyOf(const Binding &Bound, uintptr_t Data) {
  return {Data, static_cast<uint32_t>(&Bound - Bindings + 1)};
}

static tasktrail_callback thunkOf(const Binding &Bound, uintptr_t Data) {
  size_t Index = &Bound - Bindings;
  return {Thunks[Index / ThunkGroup::Size].Members[Index % ThunkGroup::Size],
          reinterpret_cast<void *>(Data)};
}

/// An entry for calls that cannot be told apart. Its token has no stage, so is
/// no task, and its number is how many of the calls are still due.
static ObjectTask ambiguous(uint64_t Due) {
  return {Token().withNumber(Due), Due ? RunCount::Never : RunCount::Once};
}

static ObjectTask addCall(ObjectTask Old, Token Task) {
  if (Old.Runs == RunCount::Never)
    return ambiguous((Old.Task.stage() ? 1 : Old.Task.task()) + 1);
  // A callback that has run more than once, as a timer's does, may run again.
  return Old.Runs == RunCount::Often ? ambiguous(1)
                                     : ObjectTask{Task, RunCount::Never};
}

static ObjectTask addAmbiguousCall(ObjectTask Old, Token /*Task*/) {
  return Old.Task.stage() ? ObjectTask() : ambiguous(Old.Task.task() + 1);
}

static ObjectTask countOffAmbiguousCall(ObjectTask Old, Token /*Task*/) {
  if (Old.Runs == RunCount::Absent || Old.Task.stage())
    return {};
  return Old.Task.task() ? ambiguous(Old.Task.task() - 1)
                         : ObjectTask{{}, RunCount::Often};
}

static ObjectTask addIfAbsent(ObjectTask Old, Token Task) {
  return {Task,
          Old.Runs == RunCount::Absent ? RunCount::Never : RunCount::Absent};
}

static ObjectTask addUnlessInUse(ObjectTask Old, Token Task) {
  return {Task,
          Old.Runs <= RunCount::Once ? RunCount::Never : RunCount::Absent};
}

Scope *pushPosted(Lane &L, uintptr_t Object) {
  Token Task = consumeObject({Object, 0});
  Scope *Open = Task.stage()
                    ? pushSlice(L, Task, SliceStart::Call, ScopeOfCallback)
                    : nullptr;
  if (!Open || !Task.is(Token::Requeued))
    return Open;
  // The empty slice keeps the first job from being pending for good.
  popTo(L, L.depth());
  forgetObject({Object, 0});
  countLoss(Loss::AmbiguousCallback);
  return pushResumption(L, {}, ScopeOfCallback);
}

static Scope *pushCallback(Lane &L, const Binding &Bound, uintptr_t Data) {
  if (Bound.Kind == ThunkKind::Standing)
    return pushPosted(L, Data);
  ObjectTask Found = runObject(keyOf(Bound, Data));
  if (Found.Task.stage())
    return pushSlice(L, Found.Task, SliceStart::Call, ScopeOfCallback);
  bool IsKnown = Found.Runs != RunCount::Absent;
  if (IsKnown)
    changeObject(keyOf(Bound, Data), countOffAmbiguousCall, {});
  countLoss(IsKnown ? Loss::AmbiguousCallback : Loss::TooManyObjects);
  return pushResumption(L, {}, ScopeOfCallback);
}

static bool enterCallback(const Binding &Bound, uintptr_t Data,
                          HookCall Thunk) {
  LaneGuard L(Thunk);
  Scope *Open = L ? pushCallback(*L, Bound, Data) : nullptr;
  if (Open)
    Open->Frame.tieTo(Thunk);
  return Open;
}

static void leaveCallback(bool Failed = false) {
  LaneGuard L;
  tasktrail_mark Depth = L ? findScope(*L, ScopeOfCallback) : 0;
  if (Depth && Failed)
    failTo(*L, Depth, format::ScopeExit::Exception);
  else if (Depth)
    popTo(*L, Depth);
}

/// Ends the slice when an exception, pthread_exit or pthread_cancel unwinds
/// through the thunk. A destructor would do, but would need libstdc++.
[[gnu::used, gnu::visibility("hidden")]] _Unwind_Reason_Code
onUnwind(int, _Unwind_Action Actions, _Unwind_Exception_Class,
         _Unwind_Exception *, _Unwind_Context *) asm("tasktrail_on_unwind");
_Unwind_Reason_Code onUnwind(int, _Unwind_Action Actions,
                             _Unwind_Exception_Class, _Unwind_Exception *,
                             _Unwind_Context *) {
  if (Actions & _UA_CLEANUP_PHASE)
    leaveCallback(/*Failed=*/!(Actions & _UA_FORCE_UNWIND));
  return _URC_CONTINUE_UNWIND;
}

// The function's real type has fewer parameters, which the ABI allows for. A
// sanitizer would give this frame a personality routine of its own.
[[gnu::noinline]]
__attribute__((no_sanitize("thread", "undefined"))) static uintptr_t
callInSlice(void *Function, const uintptr_t *Arguments) {
  asm volatile(".cfi_personality 0x1b, tasktrail_on_unwind");
  uintptr_t Result = reinterpret_cast<Callback>(Function)(
      Arguments[0], Arguments[1], Arguments[2], Arguments[3], Arguments[4]);
  leaveCallback();
  return Result;
}

[[gnu::used, gnu::visibility("hidden")]] uintptr_t
runCallback(uintptr_t A, uintptr_t B, uintptr_t C, uintptr_t D, uintptr_t E,
            uintptr_t Thunk) asm("tasktrail_run_callback");
__attribute__((no_sanitize("undefined"))) uintptr_t
runCallback(uintptr_t A, uintptr_t B, uintptr_t C, uintptr_t D, uintptr_t E,
            uintptr_t Thunk) {
  const Binding &Bound = Bindings[Thunk];
  uintptr_t Arguments[MaxCallbackArguments] = {A, B, C, D, E};
  uintptr_t &Data = Arguments[Bound.DataIndex];
  bool Entered = enterCallback(Bound, Data, HookCall::ofThisHook());
  if (Bound.Kind == ThunkKind::Ticketed)
    Data &= (uintptr_t(1) << TicketShift) - 1;
  if (Entered)
    return callInSlice(Bound.Function, Arguments);
  return reinterpret_cast<Callback>(Bound.Function)(
      Arguments[0], Arguments[1], Arguments[2], Arguments[3], Arguments[4]);
}

/// Returns the data with its ticket, or 0.
static uintptr_t storeTicketed(const Binding &Bound, uintptr_t Data,
                               Token Task) {
  for (int Try = 0; Try != 16; ++Try) {
    uintptr_t Ticket =
        NextTicket.fetch_add(1, std::memory_order_relaxed) % UINT16_MAX + 1;
    uintptr_t Marked = Data | Ticket << TicketShift;
    if (changeObject(keyOf(Bound, Marked), addUnlessInUse, Task))
      return Marked;
  }
  return 0;
}

/// Null unless the function is a thunk.
static const Binding *bindingOf(void *Function) {
  uintptr_t Offset = reinterpret_cast<uintptr_t>(Function) -
                     reinterpret_cast<uintptr_t>(Thunks);
  if (Offset >= sizeof(Thunks))
    return nullptr;
  return &Bindings[Offset / sizeof(ThunkGroup) * ThunkGroup::Size +
                   Offset % sizeof(ThunkGroup) / TASKTRAIL_THUNK_SIZE];
}

bool passesUnchanged(void *Function, uintptr_t Data, unsigned DataIndex,
                     Token &Earlier) {
  const Binding *Bound = bindingOf(Function);
  if (!Bound || Bound->DataIndex != DataIndex)
    return Bound;
  ObjectTask Found = findObject(keyOf(*Bound, Data));
  if (Found.Runs == RunCount::Absent)
    return false;
  if (!Found.Task.stage())
    return changeObject(keyOf(*Bound, Data), addAmbiguousCall, {});
  Earlier = Found.Task;
  return Found.Runs == RunCount::Never;
}

tasktrail_callback wrapCallback(void *Function, uintptr_t Data,
                                unsigned DataIndex, uint16_t Flags,
                                Token Task) {
  const Binding *Bound = bindingOf(Function);
  if (!Bound && !(Bound = bind({Function, DataIndex, ThunkKind::Plain}))) {
    countLoss(Loss::TooManyObjects);
    return {Function, reinterpret_cast<void *>(Data)};
  }
  // A task that finds no room in the table is counted when its callback runs.
  ObjectKey Key = keyOf(*Bound, Data);
  // A request object is in one use at a time, and so is a call that a library
  // queues again.
  if (Flags & SiteKeepsData || Bound->Function != Function) {
    storeObject(Key, Task);
    return thunkOf(*Bound, Data);
  }
  if (Flags & SiteOpaqueData && !(Data >> TicketShift)) {
    if (changeObject(Key, addIfAbsent, Task))
      return thunkOf(*Bound, Data);
    if (const Binding *Ticketed =
            bind({Function, DataIndex, ThunkKind::Ticketed}))
      if (uintptr_t Marked = storeTicketed(*Ticketed, Data, Task))
        return thunkOf(*Ticketed, Marked);
  }
  changeObject(Key, addCall, Task);
  return thunkOf(*Bound, Data);
}

tasktrail_callback wrapStandingCallback(void *Function, uintptr_t Data,
                                        unsigned DataIndex) {
  // An earlier object at this address may have been closed with a post due.
  forgetObject({Data, 0});
  if (!bindingOf(Function))
    if (const Binding *Bound = bind({Function, DataIndex, ThunkKind::Standing}))
      return thunkOf(*Bound, Data);
  return {Function, reinterpret_cast<void *>(Data)};
}

} // namespace tasktrail::rt

// NOLINTEND(performance-no-int-to-ptr)

// A wrapped callback has nothing to allocate or free.
//
// The library is given a thunk in place of the function. Each thunk is bound to
// one function for good, and finds the task in the object table by the data
// pointer. Whatever it finds, it calls the function with the same arguments.
//
// One function and pointer may be given again while the first is still in use.
// The second then gets a ticket in the pointer's unused top bits, and a thunk
// that takes it out again.

#include "tasks/Callbacks.h"
#include "base/HashTable.h"
#include "base/Loss.h"
#include "core/LaneGuard.h"
#include "tasks/Objects.h"
#include "tasks/Slices.h"
#include <unwind.h>

// NOLINTBEGIN(performance-no-int-to-ptr): the data is only passed on.

// Thunk N passes N as a sixth argument. The jump is spelled out, since an
// assembler would shorten the last few.
#if defined(__x86_64__) && defined(__CET__)
#define TASKTRAIL_THUNK                                                        \
  "endbr64\nmovw $.Lthunk, %r9w\n.byte 0xe9\n.long tasktrail_run_callback - "  \
  ". - 4"
#define TASKTRAIL_THUNK_SIZE 14
#elif defined(__x86_64__)
#define TASKTRAIL_THUNK                                                        \
  "movw $.Lthunk, %r9w\n.byte 0xe9\n.long tasktrail_run_callback - . - 4"
#define TASKTRAIL_THUNK_SIZE 10
#elif defined(__aarch64__)
#define TASKTRAIL_THUNK "hint #34\nmov w5, #.Lthunk\nb tasktrail_run_callback"
#define TASKTRAIL_THUNK_SIZE 12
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
    ".set .Lthunk, 0\n"
    ".rept " TASKTRAIL_EXPAND(TASKTRAIL_THUNK_COUNT) "\n"
    TASKTRAIL_THUNK "\n"
    ".set .Lthunk, .Lthunk + 1\n"
    ".endr\n"
    ".cfi_endproc\n"
    ".popsection");
// clang-format on

namespace tasktrail::rt {

[[gnu::visibility("hidden")]] extern char
    Thunks[TASKTRAIL_THUNK_COUNT][TASKTRAIL_THUNK_SIZE] asm("tasktrail_thunks");

namespace {

constexpr unsigned TicketShift = 48;

using Callback = uintptr_t (*)(uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                               uintptr_t);

enum class ThunkKind : uint8_t {
  Plain,
  Ticketed,
  /// For a call that could not be told from another: it gets no task.
  Unattributed,
};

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
  return {Thunks[&Bound - Bindings], reinterpret_cast<void *>(Data)};
}

static bool enterCallback(const Binding &Bound, uintptr_t Data) {
  LaneGuard L;
  if (!L)
    return false;
  if (Token Task = runObject(keyOf(Bound, Data)); Task.stage())
    return pushSlice(*L, Task, SliceStart::Call, ScopeOfCallback);
  if (Bound.Kind != ThunkKind::Unattributed)
    countLoss(Loss::TooManyObjects);
  return pushResumption(*L, {}, ScopeOfCallback);
}

static void leaveCallback() {
  if (LaneGuard L; L)
    if (tasktrail_mark Depth = findScope(*L, ScopeOfCallback))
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
    leaveCallback();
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
  const Binding &Bound = Bindings[Thunk & UINT16_MAX];
  uintptr_t Arguments[MaxCallbackArguments] = {A, B, C, D, E};
  uintptr_t &Data = Arguments[Bound.DataIndex];
  bool Entered = enterCallback(Bound, Data);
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
    if (storeObject(keyOf(Bound, Marked), Task, RunCount::Once) == Stored::Yes)
      return Marked;
  }
  return 0;
}

tasktrail_callback wrapCallback(void *Function, uintptr_t Data,
                                unsigned DataIndex, bool KeepsData,
                                Token Task) {
  bool CanTicket = !KeepsData && !(Data >> TicketShift);
  // Data that the library reads is a request object, which is in one use at a
  // time. Otherwise two pending callbacks with the same data and no ticket
  // cannot be told apart, so replace the entry only if its callback has run.
  RunCount Replaces = KeepsData   ? RunCount::Never
                      : CanTicket ? RunCount::Absent
                                  : RunCount::Once;
  const Binding *Bound = bind({Function, DataIndex, ThunkKind::Plain});
  if (Bound && storeObject(keyOf(*Bound, Data), Task, Replaces) == Stored::Yes)
    return thunkOf(*Bound, Data);

  if (CanTicket && (Bound = bind({Function, DataIndex, ThunkKind::Ticketed})))
    if (uintptr_t Marked = storeTicketed(*Bound, Data, Task))
      return thunkOf(*Bound, Marked);

  countLoss(Loss::TooManyObjects);
  if ((Bound = bind({Function, DataIndex, ThunkKind::Unattributed})))
    return thunkOf(*Bound, Data);
  return {Function, reinterpret_cast<void *>(Data)};
}

} // namespace tasktrail::rt

// NOLINTEND(performance-no-int-to-ptr)

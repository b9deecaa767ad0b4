// Steps from frame to frame by their layouts. Once those are known, a walk
// takes no lock and is safe in a signal handler.

#include "unwind/Unwind.h"
#include <execinfo.h>
#include <signal.h>

namespace tasktrail::rt {

constexpr unsigned PageShift = 12;

/// The kernel copies in the signal set before it sees that the request is bad.
[[gnu::cold]] static bool kernelCanRead(uintptr_t Address) {
  return Address &&
         sys(SYS_rt_sigprocmask, -1, Address, nullptr, _NSIG / 8) == -EINVAL;
}

namespace {

/// For code with no unwind information, such as a JIT's: a frame pointer's.
constexpr FrameLayout FramePointerLayout = {{Base::Frame, false, 16},
                                            {Base::Frame, true, 0},
                                            {Base::Frame, true, 8},
                                            false};

class Walker {
public:
  Walker(WalkState &State, const Registers &Start)
      : State(State), Now(Start), Code(findMapping(Start.Code)) {}

  StackFrame frame() const {
    return {Code ? Code->File : nullptr, Now.Code - (Code ? Code->Bias : 0)};
  }

  /// Moves to the caller, if there is one.
  bool step() {
    if (!Code)
      return stepBy(FramePointerLayout);
    uintptr_t Address = instruction();
    RecentLayout &Recent = State.RecentLayouts[(Address ^ Address >> 6) %
                                               std::size(State.RecentLayouts)];
    if (TASKTRAIL_UNLIKELY(Recent.Address != Address || Recent.Code != Code))
      remember(Recent);
    return (Recent.IsUsual && stepAsUsual(Recent.Layout)) ||
           stepBy(Recent.Layout);
  }

private:
  static constexpr uintptr_t LargestGuessedFrame = 1 << 20;

  /// A return address may be past the end of the function that made the call.
  uintptr_t instruction() const { return Now.Code - !Interrupted; }

  [[gnu::cold]] void remember(RecentLayout &Into) {
    FrameLayout Layout = findFrameLayout(*Code, instruction());
    auto IsSaved = [&](const Location &Place) {
      return Place.From == Layout.Stack.From && Place.Indirect;
    };
    bool IsUsual = Layout.Described && Layout.Stack.From <= Base::Frame &&
                   !Layout.Stack.Indirect && IsSaved(Layout.Return) &&
                   (IsSaved(Layout.Frame) ||
                    (Layout.Frame.From == Base::Frame &&
                     !Layout.Frame.Indirect && !Layout.Frame.Offset));
    Into = {Code, instruction(), Layout.Described ? Layout : FramePointerLayout,
            IsUsual};
  }

  /// stepBy for nearly every function, on pages that are known to be readable.
  /// Returns false, having changed nothing, for anything else.
  bool stepAsUsual(const FrameLayout &Layout) {
    uintptr_t From = Layout.Stack.From == Base::Stack ? Now.Stack : Now.Frame;
    uintptr_t Stack = From + Layout.Stack.Offset;
    uintptr_t Return = From + Layout.Return.Offset;
    uintptr_t Frame =
        Layout.Frame.Indirect ? From + Layout.Frame.Offset : Return;
    if (Guessed || Stack < Now.Stack || !isKnown(Return) || !isKnown(Frame) ||
        !wordAt(Return))
      return false;
    Now = {wordAt(Return), Stack,
           Layout.Frame.Indirect ? wordAt(Frame) : Now.Frame, 0};
    Interrupted = false;
    if (!Code->contains(instruction()))
      Code = findMapping(instruction());
    return true;
  }

  [[gnu::cold]] bool stepBy(const FrameLayout &Layout) {
    Guessed |= !Layout.Described;
    Registers Next = {};
    if (!evaluate(Layout.Stack, 0, Next.Stack) ||
        !evaluate(Layout.Return, Next.Stack, Next.Code) || !Next.Code)
      return false;
    evaluate(Layout.Frame, Next.Stack, Next.Frame);
    // A signal frame keeps the interrupted registers, perhaps of another stack.
    Interrupted = Layout.Stack.Indirect && Layout.Stack.From == Base::Stack;
    if (!Interrupted && Next.Stack < Now.Stack)
      return false;
    if (!Layout.Described && Next.Stack - Now.Stack > LargestGuessedFrame)
      return false;
    Now = Next;
    if (!Code || !Code->contains(instruction()))
      Code = findMapping(instruction());
    return Code || Layout.Described || kernelCanRead(Now.Code);
  }

  __attribute__((no_sanitize("address", "thread"))) static uintptr_t
  wordAt(uintptr_t Address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return *reinterpret_cast<uintptr_t *>(Address);
  }

  bool evaluate(const Location &Place, uintptr_t CallerStack,
                uintptr_t &Value) {
    if (Place.From == Base::Unknown)
      return false;
    const uintptr_t Bases[] = {Now.Stack, Now.Frame, Now.Link, CallerStack};
    uintptr_t Address = Bases[static_cast<size_t>(Place.From)] + Place.Offset;
    if (Place.Indirect && !canRead(Address))
      return false;
    Value = Place.Indirect ? wordAt(Address) : Address;
    return true;
  }

  uintptr_t &slotFor(uintptr_t Page) {
    return State.Readable.Numbers[Page % std::size(State.Readable.Numbers)];
  }

  bool isKnown(uintptr_t Address) {
    uintptr_t Page = Address >> PageShift;
    return Address % sizeof(uintptr_t) == 0 && Page && slotFor(Page) == Page;
  }

  /// After a guess, an address may be in a fiber's stack that has been freed
  /// since it was last read, so nothing that was known is trusted.
  bool canRead(uintptr_t Address) {
    uintptr_t Page = Address >> PageShift;
    uintptr_t &Known = Guessed ? LastProbed : slotFor(Page);
    if (Address % sizeof(uintptr_t) || !Page ||
        (Known != Page && !kernelCanRead(Address)))
      return false;
    Known = Page;
    return true;
  }

  WalkState &State;
  Registers Now;
  const Mapping *Code;
  /// Whether Now.Code is an instruction to run, and not a return address.
  bool Interrupted = true;
  bool Guessed = false;
  uintptr_t LastProbed = 0;
};

} // namespace

static size_t walk(WalkState &State, const Registers &Start, size_t Depth,
                   size_t Limit) {
  Walker Position(State, Start);
  if (Depth)
    State.Frames[0] = Position.frame();
  if (hasLibunwind())
    while (Depth != Limit && Position.step())
      State.Frames[Depth++] = Position.frame();
  return Depth;
}

/// Without libunwind: libgcc's unwinder, which is many times slower.
[[gnu::cold]] static size_t walkWithLibgcc(WalkState &State, void *First,
                                           size_t Limit) {
  KeepErrno Keep;
  void *Addresses[format::MaxStackDepth];
  constexpr size_t OwnFrames = 8;
  int Count = backtrace(Addresses, static_cast<int>(Limit + OwnFrames));
  size_t Depth = 0;
  // std::find would be unrolled, at a cost of 150 bytes.
  void **Next = Addresses, **End = Addresses + Count;
  while (Next != End && *Next != First)
    ++Next;
  for (; Next != End && Depth != Limit; ++Next)
    State.Frames[Depth++] =
        Walker(State, {reinterpret_cast<uintptr_t>(*Next), 0, 0, 0}).frame();
  return Depth;
}

size_t unwindCaller(WalkState &State, const Caller &From, size_t Limit) {
  Unwinder With = loadedUnwinder();
  if (With == Unwinder::Libunwind)
    return walk(State, From.InHook, 0, Limit);
  return With == Unwinder::Libgcc
             ? walkWithLibgcc(State, From.ReturnAddress, Limit)
             : 0;
}

size_t unwindSample(WalkState &State, const ucontext_t &Context) {
  const mcontext_t &Saved = Context.uc_mcontext;
#ifdef __x86_64__
  auto Get = [&](int Name) { return uintptr_t(Saved.gregs[Name]); };
  Registers Start = {Get(REG_RIP), Get(REG_RSP), Get(REG_RBP), 0};
#else
  Registers Start = {Saved.pc, Saved.sp, Saved.regs[29], Saved.regs[30]};
#endif
  return walk(State, Start, 1, format::MaxStackDepth);
}

} // namespace tasktrail::rt

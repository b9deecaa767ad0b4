// Implements Unwind.h, by applying one frame rule after another. Once the rules
// are known, a walk takes no lock and is safe in a signal handler.

#include "Unwind.h"
#include "HashTable.h"
#include "Lane.h"
#include "Modules.h"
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
constexpr FrameRule FramePointerRule = {{Base::Frame, false, 16},
                                        {Base::Frame, true, 0},
                                        {Base::Frame, true, 8},
                                        false};

class Walker {
public:
  Walker(Lane &L, const Registers &Start)
      : L(L), Now(Start), Code(findMapping(Start.Code)) {}

  StackFrame frame() const {
    return {Code ? Code->File : nullptr, Now.Code - (Code ? Code->Bias : 0)};
  }

  /// Moves to the caller, if there is one.
  bool step() {
    if (!Code)
      return stepBy(FramePointerRule);
    uintptr_t Address = instruction();
    RecentRule &Recent =
        L.RecentRules[(Address ^ Address >> 6) % std::size(L.RecentRules)];
    if (TASKTRAIL_UNLIKELY(Recent.Address != Address || Recent.Code != Code))
      remember(Recent);
    return (Recent.IsUsual && stepAsUsual(Recent.Rule)) || stepBy(Recent.Rule);
  }

private:
  static constexpr uintptr_t LargestGuessedFrame = 1 << 20;

  /// A return address may be past the end of the function that made the call.
  uintptr_t instruction() const { return Now.Code - !Interrupted; }

  [[gnu::cold]] void remember(RecentRule &Into) {
    FrameRule Rule = findFrameRule(*Code, instruction());
    auto IsSaved = [&](const Location &Place) {
      return Place.From == Rule.Stack.From && Place.Indirect;
    };
    bool IsUsual =
        Rule.Described && Rule.Stack.From <= Base::Frame &&
        !Rule.Stack.Indirect && IsSaved(Rule.Return) &&
        (IsSaved(Rule.Frame) || (Rule.Frame.From == Base::Frame &&
                                 !Rule.Frame.Indirect && !Rule.Frame.Offset));
    Into = {Code, instruction(), Rule.Described ? Rule : FramePointerRule,
            IsUsual};
  }

  /// stepBy for nearly every function, on pages that are known to be readable.
  /// Returns false, having changed nothing, for anything else.
  bool stepAsUsual(const FrameRule &Rule) {
    uintptr_t From = Rule.Stack.From == Base::Stack ? Now.Stack : Now.Frame;
    uintptr_t Stack = From + Rule.Stack.Offset;
    uintptr_t Return = From + Rule.Return.Offset;
    uintptr_t Frame = Rule.Frame.Indirect ? From + Rule.Frame.Offset : Return;
    if (Guessed || Stack < Now.Stack || !isKnown(Return) || !isKnown(Frame) ||
        !wordAt(Return))
      return false;
    Now = {wordAt(Return), Stack,
           Rule.Frame.Indirect ? wordAt(Frame) : Now.Frame, 0};
    Interrupted = false;
    if (!Code->contains(instruction()))
      Code = findMapping(instruction());
    return true;
  }

  [[gnu::cold]] bool stepBy(const FrameRule &Rule) {
    Guessed |= !Rule.Described;
    Registers Next = {};
    if (!evaluate(Rule.Stack, 0, Next.Stack) ||
        !evaluate(Rule.Return, Next.Stack, Next.Code) || !Next.Code)
      return false;
    evaluate(Rule.Frame, Next.Stack, Next.Frame);
    // A signal frame keeps the interrupted registers, perhaps of another stack.
    Interrupted = Rule.Stack.Indirect && Rule.Stack.From == Base::Stack;
    if (!Interrupted && Next.Stack < Now.Stack)
      return false;
    if (!Rule.Described && Next.Stack - Now.Stack > LargestGuessedFrame)
      return false;
    Now = Next;
    if (!Code || !Code->contains(instruction()))
      Code = findMapping(instruction());
    return Code || Rule.Described || kernelCanRead(Now.Code);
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
    return L.Readable.Numbers[Page % std::size(L.Readable.Numbers)];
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

  Lane &L;
  Registers Now;
  const Mapping *Code;
  /// Whether Now.Code is an instruction to run, and not a return address.
  bool Interrupted = true;
  bool Guessed = false;
  uintptr_t LastProbed = 0;
};

} // namespace

static size_t walk(Lane &L, const Registers &Start, size_t Depth,
                   size_t Limit) {
  Walker Position(L, Start);
  if (Depth)
    L.Unwound[0] = Position.frame();
  if (hasUnwinder())
    while (Depth != Limit && Position.step())
      L.Unwound[Depth++] = Position.frame();
  return Depth;
}

/// Without libunwind: libgcc's unwinder, which is many times slower.
[[gnu::cold]] static size_t walkWithLibgcc(Lane &L, void *First, size_t Limit) {
  KeepErrno Keep;
  void *Addresses[format::MaxStackDepth];
  constexpr size_t OwnFrames = 8;
  int Count = backtrace(Addresses, static_cast<int>(Limit + OwnFrames));
  size_t Depth = 0;
  for (void **Next = std::find(Addresses, Addresses + Count, First);
       Next != Addresses + Count && Depth != Limit; ++Next)
    L.Unwound[Depth++] =
        Walker(L, {reinterpret_cast<uintptr_t>(*Next), 0, 0, 0}).frame();
  return Depth;
}

Stack *captureStack(Lane &L, const Caller &From) {
  static HashTable<Stack> Stacks;
  if (!Process.Logging || !Process.Given.Callers)
    return nullptr;
  size_t Limit = Process.Given.Callers + 1;
  size_t Depth = hasUnwinder() ? walk(L, From.InHook, 0, Limit)
                               : walkWithLibgcc(L, From.ReturnAddress, Limit);
  size_t Size = Depth * sizeof(StackFrame);
  if (!Depth)
    return nullptr;
  uint64_t Hash = 0;
  for (size_t I = 0; I != Depth; ++I)
    Hash = Hash * 0x10001 + L.Unwound[I].Address;
  return Stacks.intern(
      mixHash(Hash, 0),
      [&](Stack &Known) {
        return Known.Depth == Depth &&
               equalBytes(Known.frames(), L.Unwound, Size);
      },
      [&]() -> Stack * {
        auto *Made = create<Stack>(Size);
        if (!Made)
          return nullptr;
        Made->Number = static_cast<uint32_t>(Stacks.size() + 1);
        Made->Depth = Depth;
        copyBytes(Made->frames(), L.Unwound, Size);
        return Made;
      });
}

size_t unwindSample(Lane &L, const ucontext_t &Context) {
  const mcontext_t &Saved = Context.uc_mcontext;
#ifdef __x86_64__
  auto Get = [&](int Name) { return uintptr_t(Saved.gregs[Name]); };
  Registers Start = {Get(REG_RIP), Get(REG_RSP), Get(REG_RBP), 0};
#else
  Registers Start = {Saved.pc, Saved.sp, Saved.regs[29], Saved.regs[30]};
#endif
  return walk(L, Start, 1, format::MaxStackDepth);
}

} // namespace tasktrail::rt

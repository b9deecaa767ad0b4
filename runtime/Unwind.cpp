// Implements Unwind.h, by applying one frame rule after another. Once the rules
// are known, a walk takes no lock and is safe in a signal handler.

#include "Unwind.h"
#include "FrameRules.h"
#include "HashTable.h"
#include "Lane.h"
#include "Modules.h"
#include <execinfo.h>
#include <signal.h>

namespace tasktrail::rt {

constexpr unsigned PageShift = 12;

/// The kernel copies in the signal set before it sees that the request is bad.
static bool kernelCanRead(uintptr_t Address) {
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
  Walker(ReadablePages &Readable, const Registers &Start)
      : Readable(Readable), Now(Start), Code(findMapping(Start.Code)) {}

  StackFrame frame() const {
    return {Code ? Code->File : nullptr, Now.Code - (Code ? Code->Bias : 0)};
  }

  /// Moves to the caller, if there is one.
  bool step() {
    FrameRule Rule = Code ? findFrameRule(*Code, instruction()) : FrameRule();
    if (!Rule.Described) {
      Rule = FramePointerRule;
      Guessed = true;
    }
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

private:
  static constexpr uintptr_t LargestGuessedFrame = 1 << 20;

  /// A return address may be past the end of the function that made the call.
  uintptr_t instruction() const { return Now.Code - !Interrupted; }

  __attribute__((no_sanitize("address", "thread"))) bool
  evaluate(Location Place, uintptr_t CallerStack, uintptr_t &Value) {
    if (Place.From == Base::Unknown)
      return false;
    const uintptr_t Bases[] = {Now.Stack, Now.Frame, Now.Link, CallerStack};
    uintptr_t Address = Bases[static_cast<size_t>(Place.From)] + Place.Offset;
    if (Place.Indirect && !canRead(Address))
      return false;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    Value = Place.Indirect ? *reinterpret_cast<uintptr_t *>(Address) : Address;
    return true;
  }

  /// After a guess, an address may be in a fiber's stack that has been freed
  /// since it was last read, so nothing that was known is trusted.
  bool canRead(uintptr_t Address) {
    uintptr_t Page = Address >> PageShift;
    uintptr_t &Known =
        Guessed ? LastProbed
                : Readable.Numbers[Page % std::size(Readable.Numbers)];
    if (Address % sizeof(uintptr_t) || !Page ||
        (Known != Page && !kernelCanRead(Address)))
      return false;
    Known = Page;
    return true;
  }

  ReadablePages &Readable;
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
  Walker Position(L.Readable, Start);
  if (Depth)
    L.Unwound[0] = Position.frame();
  while (Depth != Limit && hasUnwinder() && Position.step())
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
        Walker(L.Readable, {reinterpret_cast<uintptr_t>(*Next), 0, 0, 0})
            .frame();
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
  return Stacks.intern(
      hashBytes(L.Unwound, Size),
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

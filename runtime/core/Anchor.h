// Ties a scope to the machine frame that opened it, so that a later hook can
// tell whether that frame is still beneath it.

#ifndef TASKTRAIL_RUNTIME_CORE_ANCHOR_H
#define TASKTRAIL_RUNTIME_CORE_ANCHOR_H

#include <stdint.h>

/// The stack pointer of the function that called this one.
#if defined(__aarch64__) && defined(__clang__)
#define TASKTRAIL_CALLER_STACK                                                 \
  reinterpret_cast<uintptr_t>(__builtin_sponentry())
#else
#define TASKTRAIL_CALLER_STACK                                                 \
  reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa())
#endif

namespace tasktrail::rt {

/// Where a hook was called from.
struct HookCall {
  uintptr_t Stack;
  /// Only of a hook that anchors its own scope, and else 0.
  uintptr_t ReturnAddress = 0;

  [[gnu::always_inline]] static HookCall ofThisHook() {
    return {TASKTRAIL_CALLER_STACK,
            reinterpret_cast<uintptr_t>(__builtin_return_address(0))};
  }
};

struct StackBounds {
  uintptr_t Low, Size;

  bool holds(uintptr_t Address) const { return Address - Low < Size; }
};
/// Of the thread's own stack. Empty until it has a lane.
[[gnu::visibility("hidden"),
  gnu::tls_model("initial-exec")]] extern __thread StackBounds OwnStack;
StackBounds findOwnStack();

enum class Standing : uint8_t {
  Live,
  /// The frame is gone, as after a longjmp.
  Abandoned,
  OnOtherStack,
};

/// A scope that may outlive the frame that opens it, such as an adapter's or
/// the public header's, has the anchor of the scope beneath it.
struct Anchor {
  /// As Stack: the scope is tied to no frame.
  static constexpr uintptr_t None = UINTPTR_MAX;
  static constexpr uintptr_t CanaryValue = 0x7461736b7472616c;

  uintptr_t Stack;
  /// What ReturnSlot held. Without one, the opening hook's return address.
  uintptr_t Code;
  /// Two words of the frame, which later frames in its place would overwrite.
  /// Both are on the thread's own stack, or else ReturnSlot is null.
  const uintptr_t *ReturnSlot;
  const uintptr_t *Canary;

  void tieTo(HookCall Opener) {
    Stack = Opener.Stack;
    Code = Opener.ReturnAddress;
    ReturnSlot = nullptr;
  }
  /// OwnStack must be known.
  void tieTo(uintptr_t OpenerStack, uintptr_t *Word, const uintptr_t *Slot) {
    // A sanitizer or a coroutine may keep locals elsewhere.
    if (__builtin_expect(!OwnStack.holds(reinterpret_cast<uintptr_t>(Word)), 0))
      return tieTo({OpenerStack});
    *Word = CanaryValue;
    *this = {OpenerStack, *Slot, Slot, Word};
  }

  /// The quick part of standingAt. One call cannot be open twice in one frame.
  bool mayEnclose(HookCall Hook) const {
    return __builtin_expect(Hook.Stack < Stack, 1) ||
           (Hook.Stack == Stack && Hook.ReturnAddress != Code);
  }
  /// Whether the hook is inside the frame, if both are on one stack.
  bool isIntactAt(HookCall Hook) const {
    return ReturnSlot ? *ReturnSlot == Code && *Canary == CanaryValue
                      : !Hook.ReturnAddress || mayEnclose(Hook);
  }
  /// standingAt is Live, in the usual cases.
  bool surelyEncloses(HookCall Hook) const {
    return Stack == None || (Hook.Stack <= Stack && OwnStack.holds(Stack) &&
                             OwnStack.holds(Hook.Stack) && isIntactAt(Hook));
  }
  Standing standingAt(HookCall Hook) const;
  /// False only if just one of the two is on the thread's own stack.
  bool mayShareStackWith(uintptr_t Address) const;

  bool isSameAs(const Anchor &Other) const {
    return Stack == Other.Stack && Code == Other.Code &&
           ReturnSlot == Other.ReturnSlot &&
           (!ReturnSlot || Canary == Other.Canary);
  }
};

} // namespace tasktrail::rt

#endif

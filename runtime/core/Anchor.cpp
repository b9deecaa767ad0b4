// Only the thread's own stack has known bounds. Two addresses outside it may be
// on one fiber's stack or on two, and either stack may have been freed. So
// there only distance is judged, and nothing is read.

#include "core/Anchor.h"
#include <pthread.h>
#include <sys/auxv.h>

namespace tasktrail::rt {

constexpr uintptr_t SmallestStack = 16 << 10;
[[gnu::tls_model("initial-exec")]] __thread StackBounds OwnStack;

/// pthread_getattr_np would call malloc. glibc puts a thread's descriptor at
/// the top of its stack, and keeps the stack's address and size side by side in
/// it. The first thread has no such pair. Its stack holds the auxiliary vector,
/// and the kernel maps nothing else in the 128 MB below that.
StackBounds findOwnStack() {
  constexpr uintptr_t DescriptorWords = 224, LargestAlignment = 64 << 10;
  constexpr uintptr_t FirstStackGap = 128 << 20;
  uintptr_t Self = pthread_self();
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is the descriptor's address.
  const auto *Words = reinterpret_cast<const uintptr_t *>(Self);
  for (uintptr_t I = 0; I != DescriptorWords; ++I) {
    StackBounds Pair = {Words[I], Words[I + 1]};
    if (Pair.Low < Self && Pair.Size < Pair.Low && Pair.Size >= SmallestStack &&
        Pair.Low + Pair.Size - Self < LargestAlignment)
      return Pair;
  }
  return {getauxval(AT_RANDOM) - FirstStackGap, FirstStackGap};
}

bool Anchor::mayShareStackWith(uintptr_t Address) const {
  return Stack == None || OwnStack.holds(Stack) == OwnStack.holds(Address);
}

Standing Anchor::standingAt(HookCall Hook) const {
  if (!mayShareStackWith(Hook.Stack))
    return Standing::OnOtherStack;
  if (Hook.Stack > Stack)
    return OwnStack.holds(Stack) || Hook.Stack - Stack < SmallestStack
               ? Standing::Abandoned
               : Standing::OnOtherStack;
  return isIntactAt(Hook) ? Standing::Live : Standing::Abandoned;
}

} // namespace tasktrail::rt

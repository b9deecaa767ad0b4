// A lane's stack is mapped when one of its threads is first sampled, and is
// handed on with the lane.

#include "profiling/SignalStack.h"
#include "base/Gate.h"
#include "base/Listeners.h"
#include <sys/auxv.h>
#include <sys/mman.h>

// Calls its third argument with its first two, on the stack that ends at its
// fourth.
// clang-format off
asm(".pushsection .text.tasktrail_call_on_stack, \"ax\", @progbits\n"
    ".balign 4\n"
    ".hidden tasktrail_call_on_stack\n"
    ".globl tasktrail_call_on_stack\n"
    "tasktrail_call_on_stack:\n"
    ".cfi_startproc\n"
#ifdef __x86_64__
    "pushq %rbp\n"
    "movq %rsp, %rbp\n"
    ".cfi_def_cfa %rbp, 16\n"
    ".cfi_offset %rbp, -16\n"
    "movq %rcx, %rsp\n"
    "callq *%rdx\n"
    "leave\n"
    ".cfi_def_cfa %rsp, 8\n"
#else
    "stp x29, x30, [sp, #-16]!\n"
    "mov x29, sp\n"
    ".cfi_def_cfa x29, 16\n"
    ".cfi_offset x29, -16\n"
    ".cfi_offset x30, -8\n"
    "mov sp, x3\n"
    "blr x2\n"
    "mov sp, x29\n"
    "ldp x29, x30, [sp], #16\n"
    ".cfi_def_cfa sp, 0\n"
#endif
    "ret\n"
    ".cfi_endproc\n"
    ".popsection");
// clang-format on

namespace tasktrail::rt {

[[gnu::visibility("hidden")]] void
callOnStack(siginfo_t *, void *, void (*)(siginfo_t *, void *),
            char *End) asm("tasktrail_call_on_stack");

/// The program's own SA_ONSTACK handlers may come to run on it too. Only the
/// pages that are touched cost memory.
constexpr size_t OwnStackSize = 1 << 20;

/// Room for the program's own handler to start, and for a tick inside it.
static size_t smallestSignalStack() {
  constexpr size_t HandlerRoom = 512;
#ifdef __x86_64__
  // A frame with AVX-512's registers. AT_MINSIGSTKSZ counts AMX's as well, but
  // the kernel itself refuses small stacks to a program that may use those.
  constexpr size_t FrameSize = 3712;
#else
  size_t FrameSize = std::max<size_t>(getauxval(AT_MINSIGSTKSZ), 4736);
#endif
  return 2 * FrameSize + HandlerRoom;
}

const char *prepareSignalStack(SamplerState &State) {
  if (!State.OwnStack) {
    auto *Pages = static_cast<char *>(mapPages(LargestPageSize + OwnStackSize));
    if (!Pages)
      return "there is no memory for a signal stack";
    sys(SYS_mprotect, Pages, LargestPageSize, PROT_NONE);
    State.OwnStack = Pages + LargestPageSize;
  }
  stack_t Present = {};
  long Error = sys(SYS_sigaltstack, nullptr, &Present);
  if (!Error && !(Present.ss_flags & SS_DISABLE))
    return Present.ss_size < smallestSignalStack()
               ? "its thread's signal stack is too small"
               : nullptr;
  stack_t Own = {State.OwnStack, 0, OwnStackSize};
  return Error || sys(SYS_sigaltstack, &Own, nullptr)
             ? "its thread cannot have a signal stack"
             : nullptr;
}

static void releaseSignalStack() {
  SamplerState &State = ThisThread.Current->Sampler;
  stack_t Present = {};
  stack_t None = {nullptr, SS_DISABLE, 0};
  // A thread that is running on the stack cannot give it up, so keeps it.
  if (State.OwnStack && sys(SYS_sigaltstack, nullptr, &Present) == 0 &&
      Present.ss_sp == State.OwnStack && sys(SYS_sigaltstack, &None, nullptr))
    State.OwnStack = nullptr;
}
TASKTRAIL_LISTEN(ThreadEnding, releaseSignalStack);

void callOnOwnStack(const SamplerState &State,
                    void (*Function)(siginfo_t *, void *), siginfo_t *Info,
                    void *Context) {
  auto Here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (Here - reinterpret_cast<uintptr_t>(State.OwnStack) < OwnStackSize)
    Function(Info, Context);
  else
    callOnStack(Info, Context, Function, State.OwnStack + OwnStackSize);
}

} // namespace tasktrail::rt

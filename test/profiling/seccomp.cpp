// Under a filter that kills for perf_event_open, `auto` samples with a timer,
// even if the filter comes after the first profiled task.
// RUN: %build %s -o %t && %record --stages=early,late %t
// RUN: tasktrail export %t.log --to=folded -o %t.stacks
// RUN: FileCheck %s < %t.stacks
// CHECK: ;confined;

#include "Inputs/spin.h"
#include <cassert>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <thread>

static void confined() { spin(50); }

int main() {
  app::runNow("early", [] {});
  std::thread([] {
    sock_filter Code[] = {
        {BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
        {BPF_JMP | BPF_JEQ | BPF_K, 1, 0, SYS_perf_event_open},
        {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW},
        {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_KILL_PROCESS}};
    sock_fprog Filter = {std::size(Code), Code};
    assert(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    assert(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Filter) == 0);
    app::runNow("late", [] { confined(); });
  }).join();
}

// No hook raises a floating-point flag, so none traps either.
// RUN: %build %s -o %t
// RUN: %record %t
// RUN: %rows jobs %t.log 'name, tasks' | FileCheck %s
// CHECK: q 2
// RUN: %record --stages='*' %t
//
// Nor does the runtime have any such arithmetic on a path that this misses.
// RUN: llvm-objdump -d --no-show-raw-insn %build_dir/lib/libtasktrail.so \
// RUN:   | not grep -E '\s(v?cvt|v?(add|sub|mul|div)[sp][sd]|[su]cvtf|fcvt)'

#include <cfenv>
#include <tasktrail/tasktrail.h>
#include <thread>

int main() {
  std::feclearexcept(FE_ALL_EXCEPT);
  int Raised = 0;
  {
    tasktrail::Job Query("q");
    std::thread([&] { Raised = std::fetestexcept(FE_ALL_EXCEPT); }).join();
  }
  return Raised | std::fetestexcept(FE_ALL_EXCEPT);
}

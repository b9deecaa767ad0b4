// Past the limits of open jobs, labels and counters, the runtime says so, and
// never gives one job another's figures.
// RUN: %build -O1 %s -o %t && %t 2>&1 | FileCheck %s
// CHECK: tasktrail: too_many_open_jobs:
// CHECK-NEXT: tasktrail: too_many_counters:
// CHECK-NEXT: tasktrail: too_many_labels:
// CHECK-NOT: tasktrail

#include <cassert>
#include <deque>
#include <string>
#include <tasktrail/tasktrail.h>

int main() {
  tasktrail::enable();
  std::deque<tasktrail::Job> Open;
  for (int I = 0; I != 16384 + 10; ++I) {
    Open.emplace_back("open");
    tasktrail::count("number", I);
  }
  assert(tasktrail::losses() == 10);
  for (int I = 0; I != 16384 + 10; ++I)
    assert(I < 16384 ? Open[I].counter("number") == I : !Open[I]);
  tasktrail::JobView Old = Open[1];
  while (Open.size() != 1)
    Open.pop_back();

  for (int I = 0; I != 50000; ++I) {
    tasktrail::Job Brief("brief");
    assert(Brief.counter("number") == 0);
    tasktrail::count("number", 1);
  }
  assert(!Old && Old.counter("number") == 0 && Open[0]);

  for (int I = 0; I != 16; ++I)
    tasktrail::count("name" + std::to_string(I));
  for (int I = 0; I != 200000; ++I)
    tasktrail::CompileScope Compiling("expr", std::to_string(I));
  assert(Open[0].compileCount() == 200000);
  assert(Open[0].recompileTime().count() == 0);
}

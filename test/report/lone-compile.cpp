// A compile that is in progress outside any job is among the unfinished work.
// REQUIRES: chromium
// RUN: %build %s -o %t && rm -rf %t.log %t.out
// RUN: not tasktrail run -o %t.log %t
// RUN: tasktrail report %t.log -o %t.out
// RUN: %browse %t.out text '#unfinished' text | FileCheck %s
// CHECK: 1 unfinished compile in no job
// CHECK: A compile in no job is running after
// CHECK: – – – running
// CHECK: compile expr at {{.*}}lone-compile.cpp:[[@LINE+6]]

#include <csignal>
#include <tasktrail/tasktrail.h>

int main() {
  tasktrail::CompileScope Compile("expr", "startup");
  raise(SIGKILL);
}

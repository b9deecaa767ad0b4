// Callers are named when the log is read, inlined ones too, and only from the
// very binary that ran.
// RUN: %build -g -O1 -Wl,--build-id %s -o %t && %record -- %t
// RUN: tasktrail registry %t.log --format=jsonl | FileCheck %s
// RUN: tasktrail where upper %t.log | FileCheck %s --check-prefix=TEXT
// RUN: %record --callers=1 -- %t
// RUN: tasktrail where upper %t.log --format=jsonl | not grep '"main"'

// RUN: %build -g -O0 -Wl,--build-id %s -o %t
// RUN: tasktrail where upper %t.log --format=jsonl 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NULL -DWHY="its build id is not"
// RUN: rm %t && tasktrail where upper %t.log --format=jsonl 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NULL -DWHY="No such file"
// NULL: have no names: [[WHY]]
// NULL: "callers":[{"file":null,"line":null,"column":null,"function":null,

#include "Inputs/engine.h"

// CHECK: "key":"early",{{.*}}"callers":[],
REGISTER_UDF(early);

[[gnu::always_inline]] inline void addUpper() { app::addFunction("upper"); }
// CHECK: "callers":[{"file":"{{[^"]*}}callers.cpp","line":[[@LINE+3]],
// CHECK-SAME: "function":"addStrings",
// TEXT: udf upper {{.*}} in addUpper, called from {{.*}}callers.cpp:[[@LINE+1]]
[[gnu::noinline]] void addStrings() { addUpper(); }
// CHECK-SAME: "line":[[@LINE+1]],{{[^}]*}}"function":"main",{{[^{]*}}],"task"
int main() { addStrings(); }

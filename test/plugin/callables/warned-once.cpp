// A warning inside a callee is given once, though the callee is instantiated
// for the wrapper as well.
// RUN: %compile -Wall -fno-caret-diagnostics %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: tasktrail sites %t.o --format=jsonl | FileCheck %s --check-prefix=SITES
// SITES: "skipped":null
template <class T> [[deprecated]] void old(T);
struct Pool {
  template <class F> void submit(F Work) {
    old(Work());     // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} is deprecated
    F Unused = Work; // CHECK: :[[@LINE]]:{{.*}} warning: unused variable
  }
};
void run() {
  Pool().submit([] { return 1; });
}

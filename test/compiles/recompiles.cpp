// A recompile repeats an engine and a label, in any job and on any thread. One
// with no label never is, and groups show what is compiled again and again.
// RUN: %build %s -o %t && %record --labels=full %t
// RUN: %figures %t.log 'first.recompile_ns == 0 < second.recompile_ns' \
// RUN:   | FileCheck %s
// RUN: tasktrail compiles %t.log --by=label --sort=recompiles --top=1 \
// RUN:   --format=csv | FileCheck %s --check-prefix=GROUP
// GROUP: expr,a+,3,2,
#include "Inputs/pool.h"
#include <regex>

int main() {
  app::request("first", [] {
    app::compile("a+", 100); // CHECK: first expr a+ {{[^ ]*$}}
    std::regex Other("a+");  // CHECK-NEXT: first regex a+ {{[^ ]*$}}
    app::compile("", 100);   // CHECK-NEXT: first expr - {{[^ ]*$}}
  });
  app::Pool Pool(1);
  app::request("second", [&] {
    app::compile("", 100);   // CHECK-NEXT: second expr - {{[^ ]*$}}
    app::compile("a+", 100); // CHECK-NEXT: second expr a+ {{.*}} again
    // CHECK-NEXT: second expr a+ {{.*}} again
    Pool.submit("late", [] { app::compile("a+", 100); });
  });
}

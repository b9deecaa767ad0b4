// Scopes that longjmp abandons end with the scope around them.
// RUN: %build %s -o %t && %record %t
// RUN: %rows registry %t.log 'key, job' | FileCheck %s
// CHECK: after None
// RUN: %rows jobs %t.log 'name, running' | FileCheck %s --check-prefix=JOBS
// JOBS: outer False
// JOBS: abandoned False

#include "Inputs/engine.h"
#include <csetjmp>

int main() {
  static std::jmp_buf Back;
  static const std::string Name = "abandoned";
  app::request("outer", [] {
    if (!setjmp(Back))
      app::request(Name, [] { std::longjmp(Back, 1); });
  });
  app::note("after");
}

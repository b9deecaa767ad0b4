// A compile that throws is counted and timed, and ends at the throw.
// RUN: %build %s -o %t && %record %t
// RUN: %figures %t.log 'query.compile_ns > 4 * ms' \
// RUN:   'query.run_ns - query.compile_ns > 4 * ms' | FileCheck %s
#include "Inputs/engine.h"

namespace app {
void compile(const char *) {
  burn(5000);
  throw 1;
}
} // namespace app

int main() {
  app::request("query", [] {
    try {
      // CHECK: query expr broken throws.cpp:[[@LINE+2]]
      // CHECK-NEXT: end
      app::compile("broken");
    } catch (int) {
      app::burn(5000);
    }
  });
}

// Only the outermost compile counts, even when the inner one is another
// engine's. A task or job that runs inside a compile pays for its own, once.
// RUN: %build %s -o %t && %record %t
// RUN: %figures %t.log 'outer.compile_ns > 9 * ms' \
// RUN:   'outer.compile_ns + guest.compile_ns <= outer.wall_ns' | FileCheck %s
#include "Inputs/engine.h"
#include <regex>

namespace app {
template <class Function> void compile(const char *, Function *Body) { Body(); }
} // namespace app

static void generate() {
  app::compile("inner", 5000);
  std::regex Another("a+");
  app::runNow("helper", [] { app::compile("task", 5000); });
  app::request("guest", [] { app::compile("job", 20000); });
}

int main() {
  // CHECK: outer expr whole
  // CHECK-NEXT: outer expr task
  // CHECK-NEXT: guest expr job
  // CHECK-NEXT: end
  app::request("outer", [] { app::compile("whole", generate); });
}

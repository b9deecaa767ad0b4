// A compile covers its call alone: not its arguments, the rest of the
// expression, or a handler. Each of those compiles too, and would not be logged
// if the first were still open.
// RUN: %build %strict -O0 %s -o %t && %record %t && tasktrail compiles %t.log | FileCheck %s
// RUN: %build %strict -O2 %s -o %t && %record %t && tasktrail compiles %t.log | FileCheck %s
#include "Inputs/check.h"
#include "Inputs/coroutine.h"
#include "Inputs/engine.h"

namespace app {
struct Pinned {
  Pinned *Self = this;
  Pinned() = default;
  Pinned(Pinned &&) = delete;
  void use() { compile("rest", 0); }
};
struct Argument {
  Argument() { compile("argument", 0); }
  ~Argument() { compile("destructor", 0); }
};
Pinned compile(const char *, const Argument &) { return Pinned(); }
void compile(const char *, bool, double, ...) {
  compile("inner", 0);
  throw 1;
}
} // namespace app

[[gnu::noinline]] void withNoHandler() { app::compile("thrown", true, 1.0); }
void withWrongHandler() {
  try {
    app::compile("passed", true, 1.0);
  } catch (const char *) {
  }
}
app::Gate Gate;
app::Detached withSuspendedArgument() { app::compile("resumed", (co_await Gate, 0)); }

int main() {
  // CHECK: expr argument
  // CHECK-NEXT: expr outer
  // CHECK-NEXT: expr rest
  // CHECK-NEXT: expr destructor
  app::compile("outer", app::Argument()).use();
  // CHECK: expr elided
  app::Pinned Result = app::compile("elided", app::Argument());
  EXPECT(Result.Self == &Result);
  // CHECK: expr thrown
  // CHECK-NEXT: expr handler
  // CHECK-NEXT: expr passed
  // CHECK-NEXT: expr handler
  for (void (*Thrower)() : {withNoHandler, withWrongHandler})
    try {
      Thrower();
    } catch (int) {
      app::compile("handler", 0);
    }
  // CHECK-NEXT: expr meanwhile
  // CHECK-NEXT: expr resumed
  withSuspendedArgument();
  app::compile("meanwhile", 0);
  Gate.open();
}

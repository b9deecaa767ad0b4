// Symmetric transfer keeps the stack flat, and resumptions may nest to any depth.
// RUN: %build %strict -O0 %s -o %t && %record --detail=count %t && %notes 2002
// RUN: %build %strict -O2 %s -o %t && %record --detail=count %t && %notes 2002
#include "Inputs/check.h"
#include "Inputs/coroutine.h"
#include "Inputs/engine.h"

[[gnu::noinline]] void *stackTop() { return __builtin_frame_address(0); }
app::Lazy leaf() { co_return; }
app::Lazy loop() {
  co_await leaf();
  void *First = stackTop();
  for (int I = 0; I != 200000; ++I)
    co_await leaf();
  EXPECT(stackTop() == First);
  app::note("loop:end");
}

app::Gate Gates[2000];
app::Detached link(int Index) {
  co_await Gates[Index];
  if (Index)
    Gates[Index - 1].open();
  app::note(std::to_string(Index) + ":unwinding");
}

int main() {
  app::Lazy *Loop;
  app::request("loop", [&] { Loop = new app::Lazy(loop()); });
  Loop->resume();
  delete Loop;
  for (int I = 0; I != 2000; ++I)
    app::request(std::to_string(I), [I] { link(I); });
  app::request("outer", [] { Gates[1999].open(), app::note("outer:afterwards"); });
}

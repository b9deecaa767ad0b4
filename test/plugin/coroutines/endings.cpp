// A coroutine that is destroyed while suspended, or that throws, ends in its own job.
// RUN: %build %strict -O0 %s -o %t && %record %t && %notes 9
// RUN: %build %strict -O2 %s -o %t && %record %t && %notes 9
#include "Inputs/coroutine.h"
#include "Inputs/engine.h"
#include <optional>
#include <thread>

struct Local {
  ~Local() { app::note("own:destructor"); }
};
app::Lazy generate(bool Throws) {
  Local Held;
  co_yield 1;
  app::note("own:after the yield");
  if (Throws)
    throw 1;
  co_yield 2;
}
struct Broken {
  struct promise_type : app::Detached::promise_type {
    Broken get_return_object() { throw 1; }
  };
};
Broken neverStarts() { co_return; }
app::Detached throwsAtOnce() { co_return throw 1; }

template <class F> void catching(F Body) {
  try {
    Body();
  } catch (int) {
    app::note("other:handler");
  }
}

int main() {
  std::optional<app::Lazy> Suspended, Throwing, Unstarted;
  app::request("own", [&] {
    Suspended.emplace(generate(false)), Throwing.emplace(generate(true)), Unstarted.emplace(generate(false));
  });
  app::request("other", [&] {
    Suspended->resume(), Suspended->resume();
    std::thread([&] { Suspended.reset(), app::note("other:freed it"); }).join();
    catching([&] { Throwing->resume(), Throwing->resume(); });
    Throwing.reset(), Unstarted.reset();
    catching(neverStarts);
    catching(throwsAtOnce);
  });
  app::note(":main");
}

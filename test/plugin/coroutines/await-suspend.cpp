// Whatever await_suspend does, the coroutine and its resumer each keep their
// own job. Another thread may even finish and free the frame before it returns.
// RUN: %build %strict -O0 -fsanitize=address %s -o %t && %record %t && %notes 26
// RUN: %build %strict -O2 -fsanitize=address %s -o %t && %record %t && %notes 26
#include "Inputs/coroutine.h"
#include "Inputs/engine.h"
#include <thread>

using Handle = std::coroutine_handle<>;
void finishElsewhere(Handle Self) {
  std::thread([Self] { Self.resume(); }).join();
}
struct Raced : std::suspend_always {
  void await_suspend(Handle Self) { finishElsewhere(Self); }
};
struct RacedBool : std::suspend_always {
  bool await_suspend(Handle Self) { return finishElsewhere(Self), true; }
};
struct RacedHandle : std::suspend_always {
  Handle await_suspend(Handle Self) { return finishElsewhere(Self), std::noop_coroutine(); }
};
struct Resumes : std::suspend_always {
  void await_suspend(Handle Self) { Self.resume(); }
};
struct Destroys : std::suspend_always {
  void await_suspend(Handle Self) { Self.destroy(); }
};
struct Declines : std::suspend_always {
  bool await_suspend(Handle) { return false; }
};
struct Throws : std::suspend_always {
  void await_suspend(Handle) { throw 1; }
};

template <class Awaiter> app::Detached body(app::Gate &Gate) {
  co_await Gate;
  try {
    co_await Awaiter();
  } catch (int) {
    app::note("own:caught");
  }
  app::note("own:after");
}

template <class... Awaiter> void each() {
  for (auto *Start : {body<Awaiter>...}) {
    app::Gate Gate;
    app::request("own", [&] { Start(Gate); });
    app::request("other", [&] { Gate.open(), app::note("other:resumer"); });
    app::note(":main");
  }
}

int main() {
  each<Raced, RacedBool, RacedHandle, Resumes, Destroys, Declines, Throws, std::suspend_never>();
  app::request("last", [] { app::note("last:one"), app::note("last:two"); });
}

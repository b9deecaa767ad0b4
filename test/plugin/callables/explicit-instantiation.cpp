// A call is followed in a template that is instantiated explicitly, although
// CodeGen would emit that before the callee has been instantiated.
// RUN: %build %strict %s -o %t && %record %t && %notes 1
#include "Inputs/engine.h"
#include <functional>

struct Pool {
  template <class F> void submit(F Work) { Later = Work; }
  std::function<void()> Later;
};

template <class T> struct Owner {
  void start(T &To) {
    To.submit([] { app::note("q:ran"); });
  }
};
template struct Owner<Pool>;

int main() {
  Pool P;
  app::request("q", [&] { Owner<Pool>().start(P); });
  P.Later();
}

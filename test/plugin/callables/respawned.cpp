// Work that is spawned again has one wrapper, and belongs to the job of its
// latest spawn that had one.
// A holder that cannot be asked for its wrapper keeps the task that it has.
// RUN: %build %strict %s -o %t && %record %t && %notes 8
// RUN: tasktrail sites --skipped %t | FileCheck %s
#include "Inputs/check.h"
#include "Inputs/engine.h"
#include <functional>
#include <memory>

using Function = std::function<void()>;
class Opaque {
  std::shared_ptr<void> Content;
  void (*Call)(void *);

public:
  template <class F>
  Opaque(F Work)
      : Content(std::make_shared<F>(std::move(Work))), Call([](void *Self) { (*static_cast<F *>(Self))(); }) {}
  void operator()() { Call(Content.get()); }
};

template <int> struct Case {};
struct Pool {
  Function Queued;
  void submit(Function Work, Case<0>) { Queued = std::move(Work); }
  void submit(const Function &Work, Case<1>) { Queued = Work; }
  void submit(Function &&, Case<2>) {}
  template <class F> void submit(F &&Work, Case<3>) { Queued = std::forward<F>(Work); }
  Opaque submit(Opaque Work, Case<4>) { return Work; }
} P;

char *Top;
const char *Expected;
void step() {
  EXPECT(Top - static_cast<char *>(__builtin_frame_address(0)) < 4096);
  app::note(Expected);
}

template <class Body> void repeat(Body Again) {
  P.Queued = step;
  for (int I = 0; I != 200; ++I)
    app::request(I == 199 ? "last" : "earlier", Again);
  P.Queued();
}

int main() {
  Top = static_cast<char *>(__builtin_frame_address(0));
  Expected = "last:step";
  repeat([] { P.submit(std::move(P.Queued), Case<0>()); });
  repeat([] { P.submit(P.Queued, Case<1>()); });
  repeat([] { P.submit(std::move(P.Queued), Case<2>()); });
  repeat([] { P.submit(P.Queued, Case<3>()); });
  repeat([] { P.submit(P.Queued, Case<0>()), P.submit(P.Queued, Case<1>()), P.submit(Function(P.Queued), Case<3>()); });
  P.submit(std::move(P.Queued), Case<0>()), P.Queued();
  P.submit(P.Queued, Case<1>()), P.Queued();

  Expected = "first:step";
  Opaque Work = step;
  app::request("first", [&] {
    Opaque Named = step;
    Work = P.submit(std::move(Named), Case<4>());
  });
  for (int I = 0; I != 200; ++I)
    Work = P.submit(Work, Case<4>()); // CHECK: :[[@LINE]] {{.*}} may hold a wrapper from an earlier spawn
  Work();
}

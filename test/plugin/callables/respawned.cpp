// Work that is spawned again has one wrapper. A std::function belongs to the job
// of its latest spawn that had one, and any other holder keeps its first task.
// RUN: %build %strict %s -o %t && %record %t && %notes 15
// RUN: tasktrail sites --skipped %t | FileCheck %s
#include "Inputs/check.h"
#include "Inputs/engine.h"
#include <functional>
#include <memory>

using Function = std::function<void()>;
template <class F> void callAs(void *Self) { (*static_cast<F *>(Self))(); }

// Each tells the type of its content in another way, and the last not at all.
class WithPointer {
  std::shared_ptr<void> Content;
  void (*Call)(void *);

public:
  template <class F> WithPointer(F Work) : Content(std::make_shared<F>(Work)), Call(callAs<F>) {}
  void operator()() const { Call(Content.get()); }
};
class WithVirtual {
  struct Base {
    virtual ~Base() = default;
    virtual void run() = 0;
  };
  template <class F> struct Model : Base {
    explicit Model(F Given) : Work(Given) {}
    void run() override { Work(); }
    F Work;
  };
  Base *Content;

public:
  template <class F> WithVirtual(F Work) : Content(new Model<F>(Work)) {}
  WithVirtual(const WithVirtual &) = default;
  ~WithVirtual() {}
  void operator()() const { Content->run(); }
};
struct Table {
  void (*Call)(void *);
};
template <class F> constexpr Table TableFor = {callAs<F>};
template <bool IsShared> class WithTable {
  void *Content;
  const Table *Calls;

public:
  template <class F> WithTable(F Work) : Content(new F(Work)) {
    if constexpr (IsShared)
      Calls = &TableFor<F>;
    else
      Calls = new Table{callAs<F>};
  }
  WithTable(const WithTable &) = default;
  ~WithTable() {}
  void operator()() const { Calls->Call(Content); }
};
// A constructor template makes its copies.
class Greedy {
  std::shared_ptr<void> Content;
  void (*Call)(void *);

public:
  template <class F> Greedy(F &&Work) {
    using Held = std::decay_t<F>;
    if constexpr (std::is_same_v<Held, Greedy>)
      Content = Work.Content, Call = Work.Call;
    else
      Content = std::make_shared<Held>(std::forward<F>(Work)), Call = callAs<Held>;
  }
  template <class F> const F *target() const { return Call == callAs<F> ? static_cast<F *>(Content.get()) : nullptr; }
  void operator()() const { Call(Content.get()); }
};

template <int> struct Case {};
struct Pool {
  Function Queued;
  void submit(Function Work, Case<0>) { Queued = std::move(Work); }
  void submit(const Function &Work, Case<1>) { Queued = Work; }
  void submit(Function &&, Case<2>) {}
  template <class F> void submit(F &&Work, Case<3>) { Queued = std::forward<F>(Work); }
  template <class H> std::unique_ptr<H> submit(std::type_identity_t<H> Work, Case<4>) {
    return std::make_unique<H>(Work);
  }
  template <class H> std::unique_ptr<H> submit(const std::type_identity_t<H> &Work, Case<5>) {
    return std::make_unique<H>(Work);
  }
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

template <class H, int How> void requeue() {
  auto Work = std::make_unique<H>(step);
  for (int I = 0; I != 200; ++I)
    app::request(I ? "later" : "first", [&] { Work = P.submit<H>(*Work, Case<How>()); });
  (*Work)();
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
  Expected = "later:step";
  requeue<Greedy, 4>();

  Expected = "first:step";
  requeue<WithPointer, 4>(), requeue<WithVirtual, 4>(), requeue<WithTable<true>, 4>();
  requeue<WithPointer, 5>(), requeue<WithVirtual, 5>(), requeue<WithTable<true>, 5>();

  std::unique_ptr<WithTable<false>> Mute;
  app::request("first", [&] { Mute = P.submit<WithTable<false>>(step, Case<4>()); });
  Mute = P.submit<WithTable<false>>(*Mute, Case<4>()); // CHECK: :[[@LINE]] {{.*}} a wrapper from an earlier spawn
  (*Mute)();
}

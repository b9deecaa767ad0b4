// The usual hand-written pools are followed with no key but `callable`, for
// each way of passing a callable.
// RUN: %build %strict -Wno-deprecated-declarations %s -o %t && %t && %record %t && %notes 56
// RUN: tasktrail sites %t --format=jsonl | not grep '"skipped":"'
#include "Inputs/engine.h"
#include <cassert>
#include <deque>
#include <functional>
#include <future>

/// A holder that keeps small callables in place.
class Task {
  alignas(16) char Room[48];
  void *Content;
  struct Operations {
    void (*Call)(void *);
    void *(*Move)(void *From, void *To);
    void (*Destroy)(void *);
  } const *Table;

  template <class F> struct For {
    static constexpr bool IsSmall = sizeof(F) <= sizeof Room;
    static void *move(void *From, void *To) {
      if constexpr (IsSmall)
        return new (To) F(std::move(*static_cast<F *>(From)));
      else
        return new F(std::move(*static_cast<F *>(From)));
    }
    static constexpr Operations Table = {
        [](void *Self) { (*static_cast<F *>(Self))(); }, move,
        [](void *Self) { IsSmall ? static_cast<F *>(Self)->~F() : delete static_cast<F *>(Self); }};
  };

public:
  template <class F> Task(F Work) : Content(For<F>::move(&Work, Room)), Table(&For<F>::Table) {}
  Task(Task &&Other) : Content(Other.Table->Move(Other.Content, Room)), Table(Other.Table) {}
  ~Task() { Table->Destroy(Content); }
  void operator()() { Table->Call(Content); }
};

struct Node {
  virtual ~Node() = default;
  virtual void run() = 0;
};
template <class F> struct NodeOf : Node {
  F Work;
  template <class G> explicit NodeOf(G &&Given) : Work(std::forward<G>(Given)) {}
  void run() override { std::invoke(Work); }
};

template <int> struct Case {};
struct Pool {
  std::mutex Lock;
  std::condition_variable HasRoom;
  std::deque<std::function<void()>> Functions;
  std::deque<Task> Tasks;
  std::deque<std::shared_ptr<Node>> Nodes;

  template <class F> void submit(F &&Work, Case<0>) {
    std::unique_lock Guard(Lock);
    HasRoom.wait(Guard, [&] { return Functions.size() < 100; });
    assert(Functions.size() < 100 && "Work.size()");
    Functions.emplace_back(std::forward<F>(Work));
  }
  template <class F, class... A> auto submit(F &&Work, Case<1>, A &&...Rest) {
    using Result = std::invoke_result_t<F, A...>;
    auto Packaged =
        std::make_shared<std::packaged_task<Result()>>(std::bind(std::forward<F>(Work), std::forward<A>(Rest)...));
    Functions.push_back([Packaged] { (*Packaged)(); });
    return Packaged->get_future();
  }
  template <class F> void submit(F &&Work, Case<2>) {
    static_assert(std::is_invocable_v<F> && std::is_copy_constructible_v<std::decay_t<F>> && sizeof(Work) < 1000);
    Functions.push_back([Own = std::forward<F>(Work)]() mutable { Own(); });
  }
  template <class F> void submit(const F &Work, Case<3>) {
    auto &Alias = Work;
    [&] { push(Alias); }();
  }
  template <class F> void submit(F &&Work, Case<4>) {
    Nodes.push_back(std::make_shared<NodeOf<std::decay_t<F>>>(std::forward<F>(Work)));
  }
  template <class F> void submit(F Work, Case<5>) { Tasks.emplace_back(std::move(Work)); }
  void submit(Task Work, Case<6>) { Tasks.push_back(std::move(Work)); }
  void submit(const std::function<void()> &Work, Case<7>) { push(Work); }
  void push(std::function<void()> Work) { Functions.push_back(std::move(Work)); }
} P;

void hit() { app::note("q:hit"); }
struct Functor {
  int Calls = 0;
  void operator()() const { hit(); }
};

template <int N> void each() {
  auto Named = [Text = std::make_shared<int>()] { hit(); };
  Functor Object;
  std::function<void()> Holder = hit;
  P.submit([] { hit(); }, Case<N>());
  P.submit(Named, Case<N>());
  P.submit(std::move(Named), Case<N>());
  P.submit(Object, Case<N>());
  P.submit(&hit, Case<N>());
  P.submit(Holder, Case<N>());
  P.submit(std::move(Holder), Case<N>());
}

int main() {
  app::request("q", [] { each<0>(), each<1>(), each<2>(), each<3>(), each<4>(), each<5>(), each<6>(), each<7>(); });
  for (auto &Work : P.Functions)
    Work();
  for (Task &Work : P.Tasks)
    Work();
  for (auto &Work : P.Nodes)
    Work->run();
}

// A std::function or the like keeps its task however it is passed. An empty one
// stays empty, the caller's is left as it was, and nothing leaks.
// RUN: %build %strict -fsanitize=address %s -o %t && %t && %record %t && %notes 11
// RUN: tasktrail stages %t.log | FileCheck %s
// CHECK-DAG: {{^}}twice 1 2
// CHECK-DAG: {{^}}never 1 0
// CHECK-DAG: {{^}}forwarded 1 1
#include "Inputs/check.h"
#include "Inputs/engine.h"
#include <functional>
#include <memory>
#include <vector>

class MoveOnly {
  struct Base {
    virtual ~Base() = default;
    virtual void run() = 0;
  };
  template <class F> struct Holder : Base {
    F Held;
    explicit Holder(F Work) : Held(std::move(Work)) {}
    void run() override { Held(); }
  };
  std::unique_ptr<Base> Content;

public:
  template <class F> MoveOnly(F Work) : Content(new Holder<F>(std::move(Work))) {}
  void operator()() { Content->run(); }
};

using Function = std::function<void()>;
struct Pool {
  std::vector<Function> Queue;
  std::vector<MoveOnly> Owned;
  void submit(const Function &Work) { Queue.push_back(Work); }
  void submit(const Function &Work, bool) {
    Work();
    throw 1;
  }
  void submit(Function &&Work, int) { Queue.push_back(std::move(Work)); }
  void submit(MoveOnly Work, char) { Owned.push_back(std::move(Work)); }
  // The stage comes after the callable here.
  virtual void submitTo(Function Work, [[maybe_unused]] const std::string &Stage) { Queue.push_back(std::move(Work)); }
  void submitTo(Function Work, const char *Stage, int) { submitTo(std::move(Work), Stage); }
};
void hit() { app::note("q:hit"); }

int main() {
  Pool P;
  app::request("q", [&] {
    int Seen = 0;
    Function Counter = [&Seen, Calls = 0]() mutable { Seen = ++Calls, hit(); };
    try {
      P.submit(Counter, true);
    } catch (int) {
    }
    Counter();
    EXPECT(Seen == 2);

    Function Named = hit;
    P.submitTo(hit, "twice");
    P.submit(Named);
    EXPECT(Named.target<void (*)()>());
    P.submit([Long = std::string(40, 'x')] { hit(); });
    P.submit(hit, 1);
    P.submitTo(hit, "forwarded", 1);
    P.submit([Unique = std::make_unique<int>()] { hit(); }, 'c');
    P.submitTo(hit, "never");
    P.Queue.pop_back();
    P.submit(nullptr);
    P.submit({}, 1);
    EXPECT(!P.Queue.back() && !P.Queue.end()[-2]);
  });
  for (const Function &Work : P.Queue)
    if (Work)
      Work();
  P.Owned[0]();
  P.Queue[0]();
  Function(P.Queue[1])();
  app::note(":afterwards");
}

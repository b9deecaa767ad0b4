// Every kind of callable that std::thread and std::async accept keeps its job.
// RUN: %build %strict %s -o %t && %t && %record %t && %notes 21
#include "Inputs/check.h"
#include "Inputs/engine.h"
#include <future>
#include <list>
#include <optional>
#include <thread>

void hit() { app::note("q:hit"); }
void withArguments(int Bits, std::unique_ptr<int>, int &Out) { Out = Bits, hit(); }
struct Widget {
  void run(int) { hit(); }
  virtual void runVirtual() const { hit(); }
  virtual ~Widget() = default;
};
struct Once final {
  void operator()() && { hit(); }
};
// Its const operator does not compile, and is never called.
template <class T> struct Summer {
  T Total{};
  template <class U> auto operator()(U More) { Total += More, hit(); }
  template <class U> auto operator()(U More) const { Total += More; }
};
// Nor does its lvalue operator.
template <class T> struct Consumer {
  T Owned;
  template <class... A> auto operator()(A...) & { T Copy = Owned; }
  template <class... A> auto operator()(A...) && { hit(); }
};

int main() {
  app::request("q", [] {
    using std::thread;
    Widget W;
    int Out = 0;
    const struct {
      int Bits : 3;
    } Narrow{2};
    auto Named = [] { hit(); };
    thread(hit).join();
    thread(withArguments, Narrow.Bits, std::make_unique<int>(), std::ref(Out)).join();
    EXPECT(Out == 2);
    thread([Owned = std::make_unique<int>()]() mutable { Owned.reset(), hit(); }).join();
    thread(Once()).join();
    thread(Summer<int>(), 2).join();
    thread(Consumer<std::unique_ptr<int>>()).join();
    std::jthread(Summer<int>(), 2).join();
    thread(&Widget::run, &W, 1).join();
    thread(&Widget::run, W, 1).join();
    thread(&Widget::runVirtual, std::ref(W)).join();
    thread(&Widget::run, std::make_shared<Widget>(), 1).join();
    thread(std::ref(Named)).join();
    thread([](auto) { hit(); }, 1).join();
    thread(std::function<void()>(hit)).join();
    std::packaged_task<void()> Packaged(hit);
    thread(std::move(Packaged)).join();
    std::jthread([](std::stop_token Stop) { EXPECT(Stop.stop_possible()), hit(); }).join();
    EXPECT(&std::async([&]() -> int & { return hit(), Out; }).get() == &Out);

    std::list<thread> Threads;
    Threads.emplace_back(&Widget::run, &W, 1);
    Threads.emplace_back(thread(Named));
    for (thread &Each : Threads)
      Each.join();
    Threads.emplace_back();
    std::optional<std::jthread>().emplace(Named);
  });

  std::future<void> Deferred;
  app::request("q", [&] { Deferred = std::async(std::launch::deferred, [] { hit(), throw 1; }); });
  try {
    Deferred.get();
  } catch (int) {
  }
}

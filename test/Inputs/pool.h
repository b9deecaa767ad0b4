// A thread pool for the tests. test/.tasktrail has its rule.

#ifndef TASKTRAIL_TEST_POOL_H
#define TASKTRAIL_TEST_POOL_H

#include "engine.h"
#include <condition_variable>
#include <functional>
#include <mutex>
#include <queue>
#include <thread>
#include <vector>

namespace app {

class Pool {
public:
  explicit Pool(int Size) {
    while (Size--)
      Workers.emplace_back([this] {
        while (std::function<void()> Work = take())
          Work();
      });
  }

  /// Runs all that is queued first.
  ~Pool() {
    for (size_t I = 0; I != Workers.size(); ++I)
      post(nullptr);
    for (std::thread &Worker : Workers)
      Worker.join();
  }

  /// Queues a task.
  void submit(const std::string & /*Stage*/, std::function<void()> Work) {
    post(std::move(Work));
  }

  /// Queues work by a route that no rule names, so it carries no task.
  void post(std::function<void()> Work) {
    std::lock_guard<std::mutex> Guard(Lock);
    Queue.push(std::move(Work));
    Filled.notify_one();
  }

private:
  std::function<void()> take() {
    std::unique_lock<std::mutex> Guard(Lock);
    Filled.wait(Guard, [this] { return !Queue.empty(); });
    std::function<void()> Work = std::move(Queue.front());
    Queue.pop();
    return Work;
  }

  std::mutex Lock;
  std::condition_variable Filled;
  std::queue<std::function<void()>> Queue;
  std::vector<std::thread> Workers;
};

} // namespace app

#endif

// A fixed set of threads that run work in the order it is submitted.

#ifndef ENGINE_POOL_H
#define ENGINE_POOL_H

#include <condition_variable>
#include <functional>
#include <future>
#include <queue>
#include <thread>
#include <vector>

namespace engine {

class Pool {
public:
  explicit Pool(int Size) {
    while (Size--)
      Workers.emplace_back([this] {
        for (Task Next; (Next = take()).valid();)
          Next();
      });
  }

  ~Pool() {
    for (size_t I = 0; I != Workers.size(); ++I)
      put(Task());
    for (std::thread &Worker : Workers)
      Worker.join();
  }

  std::future<uint64_t> submit(std::function<uint64_t()> Work) {
    Task Queued(std::move(Work));
    std::future<uint64_t> Result = Queued.get_future();
    put(std::move(Queued));
    return Result;
  }

private:
  /// An empty one stops a worker.
  using Task = std::packaged_task<uint64_t()>;

  void put(Task Work) {
    std::lock_guard<std::mutex> Guard(Lock);
    Queue.push(std::move(Work));
    Filled.notify_one();
  }

  Task take() {
    std::unique_lock<std::mutex> Guard(Lock);
    Filled.wait(Guard, [this] { return !Queue.empty(); });
    Task Next = std::move(Queue.front());
    Queue.pop();
    return Next;
  }

  std::mutex Lock;
  std::condition_variable Filled;
  std::queue<Task> Queue;
  std::vector<std::thread> Workers;
};

} // namespace engine

#endif

// soak SECONDS RATE: a service that takes RATE requests a second. Each is a job
// with three tasks on another thread, and about one a second is slow. It prints
// a line once it has begun, and its own counts at the end.

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace bench {

class BatchQueue {
public:
  void push(std::function<void()> Work) {
    std::lock_guard Guard(Lock);
    Queued.push_back(std::move(Work));
  }
  void wake(bool ToStop) {
    std::lock_guard Guard(Lock);
    Stopping = ToStop;
    Filled.notify_one();
  }
  void serve() {
    for (bool Last = false; !Last;) {
      std::vector<std::function<void()>> Batch;
      {
        std::unique_lock Guard(Lock);
        Filled.wait(Guard, [this] { return Stopping || !Queued.empty(); });
        Batch.swap(Queued);
        Last = Stopping;
      }
      for (const auto &Work : Batch)
        Work();
    }
  }

private:
  std::mutex Lock;
  std::condition_variable Filled;
  std::vector<std::function<void()>> Queued;
  bool Stopping = false;
};

template <class Body> void query(const std::string & /*Name*/, Body Run) {
  Run();
}

} // namespace bench

int main(int, char **Arguments) {
  using namespace std::chrono;
  long Seconds = std::stol(Arguments[1]), Rate = std::stol(Arguments[2]);
  bench::BatchQueue Queue;
  long Jobs = 0, Ran = 0, Slow = 0;
  std::thread Worker([&] { Queue.serve(); });
  std::thread Laggard([&] {
    for (; Slow != Seconds; ++Slow)
      bench::query("slow", [] { std::this_thread::sleep_for(990ms); });
  });
  std::puts("begun");
  std::fflush(stdout);

  auto Start = steady_clock::now();
  for (long Tick = 1; Tick <= Seconds * 500; ++Tick) {
    for (; Jobs < Tick * Rate / 500; ++Jobs)
      bench::query("request " + std::to_string(Jobs), [&] {
        for (int Part = 0; Part != 3; ++Part)
          Queue.push([&Ran] { ++Ran; });
      });
    Queue.wake(/*ToStop=*/false);
    std::this_thread::sleep_until(Start + Tick * 2ms);
  }
  double Took = duration<double>(steady_clock::now() - Start).count();
  Queue.wake(/*ToStop=*/true);
  Worker.join();
  Laggard.join();
  // Each job is a task too, and so is each of the two threads.
  std::printf("jobs %ld\nslow %ld\ntasks %ld\nseconds %f\n", Jobs + Slow, Slow,
              Jobs + Slow + Ran + 2, Took);
}

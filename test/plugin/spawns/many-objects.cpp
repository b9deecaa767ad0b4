// 200,000 objects can be pending at once, however their addresses are spread.
// RUN: %build -O1 %s -o %t && %record --detail=count %t
// RUN: %rows stages %t.log 'started if stage == "queued" else None' | grep -x 200000
// RUN: %rows summary %t.log problems | grep -Fx '{}'
#include <random>
#include <vector>

struct Driver {
  const char *Stage = "queued";
  void run() {}
};

struct Scheduler {
  void enqueue(Driver *Next) { Queue.push_back(Next); }
  std::vector<Driver *> Queue;
};

int main() {
  constexpr size_t Count = 200000, Spread = 16;
  std::vector<Driver> Drivers(Count * Spread);
  std::mt19937 Random(1);
  Scheduler Pool;
  for (size_t I = 0; I != Count; ++I)
    Pool.enqueue(&Drivers[I * Spread + Random() % Spread]);
  for (Driver *Next : Pool.Queue)
    Next->run();
}

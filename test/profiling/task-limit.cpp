// The limit is exact when many threads spawn at once, and is per stage. Alone,
// it selects every stage. The log does not grow with the tasks left out.
// RUN: %build -O1 %s -o %t
// RUN: %record --stages='jo*,sort' --task-limit=100 %t 2000
// RUN: %rows stages %t.log 'stage, started, profiled' | sort | FileCheck %s
// CHECK: join 8000 100
// CHECK-NEXT: scan 8000 0
// CHECK-NEXT: sort 8000 100
// RUN: %rows tasks %t.log 'Counter(row.stage for row in rows if row.profiled)' \
// RUN:   | FileCheck %s --check-prefix=TASKS
// TASKS-DAG: 'join': 100
// TASKS-DAG: 'sort': 100

// RUN: %record --task-limit=3 %t 100000
// RUN: %rows stages %t.log 'stage, started, profiled' | sort \
// RUN:   | FileCheck %s --check-prefix=ALONE
// ALONE: join 400000 3
// ALONE-NEXT: scan 400000 3
// RUN: test $(cat %t.log/*.ttlog | wc -c) -lt 40000

#include "Inputs/pool.h"
#include <latch>

int main(int, char **Arguments) {
  std::latch Ready(4);
  std::vector<std::jthread> Threads;
  for (int Thread = 0; Thread != 4; ++Thread)
    Threads.emplace_back([&] {
      Ready.arrive_and_wait();
      for (int I = std::atoi(Arguments[1]); I--;)
        for (const char *Stage : {"scan", "join", "sort"})
          app::runNow(Stage, [] {});
    });
}

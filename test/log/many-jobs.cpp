// The names of jobs are read as they are needed, and forgotten again. Each task
// still has its own job's, whether that began lately or long ago, on any thread.
// RUN: %build -O1 %s -o %t
// RUN: for ending in exit kill; do %record -- %t $ending; \
// RUN:   tasktrail tasks %t.log --format=csv > %t.tasks; \
// RUN:   awk -F, 'NR == 1 { for (i = 1; i <= NF; ++i) at[$i] = i; next } \
// RUN:     $at["n"] { ++all; right += $at["job"] == "request-" $at["n"] } \
// RUN:     END { print right, all }' %t.tasks; \
// RUN: done | FileCheck %s
// CHECK-COUNT-2: 120030 120030

// --top looks up only the jobs of the rows that it may keep.
// RUN: for by in n run job; do \
// RUN:   tasktrail tasks %t.log --format=csv --sort=$by --top=7 > %t.top && \
// RUN:   tasktrail tasks %t.log --format=csv --sort=$by | sed -n 1,8p | diff - %t.top || exit; \
// RUN: done
// RUN: tasktrail tasks %t.log --format=csv --top=7 | diff - <(head -n 8 %t.tasks)
// RUN: tasktrail tasks %t.log --sort=run --top=7 | tr -d , \
// RUN:   | grep "and $(($(wc -l < %t.tasks) - 8)) more"

// Nor does the search for pending tasks lose an early one among so many.
// RUN: %record -- %t pending
// RUN: %rows summary %t.log '[(job["job"], job["state"]) for job in unfinished["oldest"]]' \
// RUN:   | grep -xF "[('dropped', 'pending')]"

#include "Inputs/pool.h"
#include <csignal>
#include <semaphore>
#include <tasktrail/tasktrail.h>

static void serve(int First) {
  // A task of each of its early jobs runs much later.
  std::counting_semaphore<> Turn(0);
  app::Pool Later(1);
  for (int N = First; N != First + 40000; ++N) {
    app::request("request-" + std::to_string(N), [&] {
      tasktrail::count("n", N);
      if (N >= First + 10)
        return;
      Later.post([&] { Turn.acquire(); });
      Later.submit("late", [N] { tasktrail::count("n", N); });
    });
    if ((N - First) % 4000 == 3999)
      Turn.release();
  }
}

int main(int, char **Words) {
  std::string Ending = Words[1];
  if (Ending == "pending") {
    app::request("dropped", [] { app::Pool(0).submit("never", [] {}); });
    for (int I = 0; I != 600000; ++I)
      app::runNow("filler", [] {});
    return 0;
  }
  std::thread Threads[] = {std::thread(serve, 100000),
                           std::thread(serve, 200000),
                           std::thread(serve, 300000)};
  for (std::thread &Each : Threads)
    Each.join();
  if (Ending == "kill")
    raise(SIGKILL);
}

// A thread that runs many jobs in a row opens each ahead of its use. None is
// shared, lost or left open, on other threads or in a forked child.
// RUN: %build -O1 %s -o %t && %record -- %t
// RUN: %rows jobs %t.log --strict 'len(rows), len({row.name for row in rows}), \
// RUN:   all(row.number == int(row.name) and row.state == "done" for row in rows)' | FileCheck %s
// CHECK: 46385 46385 True

// A selection finds a job in a chunk that is full of others.
// RUN: %rows tasks %t.log --job=20777 'job' | FileCheck %s --check-prefix=ONE
// ONE-COUNT-2: 20777
// ONE-NOT: 20777

#include "Inputs/check.h"
#include "Inputs/engine.h"
#include <deque>
#include <sys/wait.h>
#include <tasktrail/tasktrail.h>
#include <thread>
#include <unistd.h>
#include <vector>

static void serve(int First, int Count) {
  for (int Number = First; Number != First + Count; ++Number)
    app::request(std::to_string(Number), [Number] {
      EXPECT(tasktrail::currentJob().counter("number") == 0);
      app::runNow("count", [Number] { tasktrail::count("number", Number); });
      EXPECT(tasktrail::currentJob().counter("number") == Number);
    });
}

int main() {
  serve(0, 1000);
  if (!fork()) {
    serve(1000, 1000);
    return 0;
  }
  int Status;
  EXPECT(wait(&Status) > 0 && Status == 0);
  std::vector<std::jthread> Threads;
  for (int Index = 0; Index != 4; ++Index)
    Threads.emplace_back(serve, 2000 + Index * 7000, 7000);
  Threads.clear();

  // What those threads have opened ahead does not count toward the limit.
  serve(30000, 1);
  std::deque<tasktrail::Job> Open;
  for (int Number = 30001; Open.size() != 16384; ++Number) {
    Open.emplace_back(std::to_string(Number));
    tasktrail::count("number", Number);
  }
  EXPECT(tasktrail::losses() == 0);
  while (!Open.empty())
    Open.pop_back();
}

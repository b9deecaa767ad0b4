// A child gets a log of its own, with none of its parent's records, even when
// other threads are busy and when no fork handlers run. One that records
// nothing leaves no file.
// RUN: %build -O1 %s -o %t && %record %t
// RUN: ls %t.log/*.ttlog | count 21
// RUN: %rows jobs %t.log 'sorted(Counter(row.name for row in rows).items()), \
// RUN:   len({row.pid for row in rows})' | FileCheck %s
// CHECK: [('child', 20), ('parent', 30)] 21
// RUN: %rows summary %t.log problems | FileCheck %s --check-prefix=CLEAN
// CLEAN: {}
// RUN: %rows where child %t.log 'len(rows), {row.site["function"] for row in rows}' \
// RUN:   | FileCheck %s --check-prefix=SITES
// SITES: 20 {'mark'}

#include "Inputs/pool.h"
#include <atomic>
#include <sys/wait.h>
#include <unistd.h>

static void mark(const char *Key) { app::note(Key); }

int main() {
  std::atomic<bool> Done = false;
  app::Pool Workers(2);
  for (int Thread = 0; Thread != 2; ++Thread)
    Workers.post([&] {
      for (int I = 0; I != 100000 && !Done; ++I)
        app::runNow("busy", [] { mark("busy"); });
    });
  for (int I = 0; I != 30; ++I) {
    pid_t Child = 0;
    app::request("parent", [&] { Child = I % 3 ? fork() : _Fork(); });
    if (!Child && I % 3 != 2)
      app::request("child", [] { mark("child"); });
    if (!Child)
      std::exit(0);
    int Status = 1;
    if (waitpid(Child, &Status, 0) != Child || Status)
      std::abort();
  }
  Done = true;
}

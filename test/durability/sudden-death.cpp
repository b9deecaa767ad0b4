// However the process dies, every finished record is there, and the log says
// which task was running.
// RUN: %build %s -o %t
// RUN: ulimit -c 0; for how in kill segv abort _exit quick_exit; do \
// RUN:   rm -rf %t.log; TASKTRAIL_OPTIONS=dir=%t.log %t $how || true; \
// RUN:   %rows summary %t.log 'registrations, tasks, compiles, problems, \
// RUN:     [(task["stage"], task["site"]["line"]) for task in running]'; \
// RUN: done | FileCheck %s

#include "Inputs/engine.h"
#include <csignal>
#include <unistd.h>

int main(int, char **Arguments) {
  std::string How = Arguments[1];
  for (int I = 0; I != 20000; ++I)
    app::runNow("scan", [] {});
  // CHECK-COUNT-5: 1 20001 1 {'unclean_exit': 1} [('fatal', [[@LINE+1]])]
  app::runNow("fatal", [&] {
    app::compile("plan", 1);
    app::note("last words");
    if (How == "_exit")
      _exit(0);
    if (How == "quick_exit")
      std::quick_exit(0);
    if (How == "abort")
      std::abort();
    std::raise(How == "kill" ? SIGKILL : SIGSEGV);
  });
}

// A live process's times run up to now, and a killed one's up to the death that
// `run` saw. A copy of the live log has no known end, so it says "at least".
// RUN: %build %s -o %t
// RUN: %record -- %t %t.log > %t.out; test $? = 143
// RUN: FileCheck %s < %t.out
// RUN: %rows jobs %t.log "state, run_ns > 100 * ms" \
// RUN:   | FileCheck %s --check-prefix=DEAD
// RUN: tasktrail jobs %t.log --format=jsonl > %t.first
// RUN: tasktrail jobs %t.log --format=jsonl | diff - %t.first
// RUN: %rows summary %t.log "signal, unfinished['count']" \
// RUN:   | FileCheck %s --check-prefix=SIGNAL

#include "Inputs/engine.h"
#include <csignal>
#include <cstdlib>
#include <poll.h>

// CHECK:     waiting t1 running {{[0-9]}}
// CHECK:     waiting t1 running at least
// CHECK:     running, at least this long
// DEAD:      running True
// SIGNAL:    15 1
int main(int, char **Arguments) {
  setenv("LOG", Arguments[1], 1);
  app::request("waiting", [] {
    // No rule names this, so the log's last record is from before it.
    poll(nullptr, 0, 110);
    std::system("tasktrail stuck --older-than=100ms $LOG;"
                "cat $LOG/*.ttlog | tasktrail stuck --older-than=0s -;"
                "cp $LOG/*.ttlog $LOG.copy && tasktrail jobs $LOG.copy");
    raise(SIGTERM);
  });
}

// What was held in memory, and then did not fit in the file, is counted: every
// registration is either in the log or among the dropped records.
// RUN: %build -O1 %s -o %t
// RUN: for ending in exit crash; do rm -rf %t.log && \
// RUN:   (ulimit -f 100; TASKTRAIL_OPTIONS=dir=%t.log %t $ending) && \
// RUN:   %rows summary %t.log \
// RUN:     '0 < registrations < 50000 <= registrations + problems["dropped_records"] < 50020'; \
// RUN: done | FileCheck %s
// CHECK-COUNT-2: True
#include "Inputs/engine.h"
#include <unistd.h>

int main(int, char **Arguments) {
  bool Crashes = Arguments[1][0] == 'c';
  for (int I = Crashes ? 50000 : 49900; I--;)
    app::note("held");
  app::request("first", [] {});
  if (Crashes)
    _exit(0);
  for (int I = 100; I--;)
    app::note("later");
}

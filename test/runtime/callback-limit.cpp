// Past the limit of pending callbacks, each still runs with its own argument,
// and those that lose their task are counted. Ones that have run make room.
// RUN: %build -O1 -fplugin-arg-tasktrail-rules=%S/Inputs/callbacks.yaml %s -o %t
// RUN: %record --detail=count %t 100000 5
// RUN: %rows summary %t.log problems | FileCheck %s --check-prefix=WITHIN
// WITHIN: {}
// RUN: %record --detail=count %t 300000 1
// RUN: %rows stages %t.log 'spawned - started if stage == "deferred" else None' \
// RUN:   > %t.lost
// RUN: %rows summary %t.log 'problems["too_many_pending_objects"]' \
// RUN:   | diff - %t.lost

#include "Inputs/callbacks.h"
#include <cstdlib>

static long echo(int, void *Data) { return reinterpret_cast<long>(Data); }

int main(int, char **Arguments) {
  long Next = 0;
  long Expected = 0;
  for (int Round = std::atoi(Arguments[2]); Round--; Queue.clear()) {
    for (int I = std::atoi(Arguments[1]); I--;)
      defer(echo, reinterpret_cast<void *>(Next++));
    for (Pending Call : Queue)
      if (Call.Function(0, Call.Data) != Expected++)
        return 1;
  }
}

// A thread's share of a stage costs the log about 64 bytes until it has slices
// of many lengths.
// RUN: %build %s -o %t && %record --detail=count -- %t
// RUN: %rows stages %t.log 'sum(row.started for row in rows if row.stage.startswith("s"))' \
// RUN:   | FileCheck %s
// RUN: test $(cat %t.log/*.ttlog | wc -c) -lt $((16 * 200 * 100))
// CHECK: {{^}}3200{{$}}

#include "Inputs/pool.h"
#include <deque>

int main() {
  std::deque<app::Pool> Pools;
  for (int I = 0; I != 16; ++I)
    Pools.emplace_back(1);
  for (int Stage = 0; Stage != 200; ++Stage)
    for (app::Pool &Each : Pools)
      Each.submit("s" + std::to_string(Stage), [] {});
}

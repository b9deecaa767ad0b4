// Of four ranks that end together, the one that works three times as long is the
// slowest. Idle workers and a process without a rank are left out of the skew.
// REQUIRES: chromium
// RUN: %build %s -o %t && rm -rf %t.log %t.out
// RUN: tasktrail run -o %t.log sh -c 'for r in 0 1 2 3; do RANK=$r %t & done; %t; wait'
// RUN: tasktrail report %t.log -o %t.out
// RUN: %rows stages %t.log 'f"{stage} {skew and round(skew, 2)} {slowest_rank}"' > %t.txt
// RUN: %browse %t.out '#ranks' text \
// RUN:   'eval=main.querySelectorAll("tr:last-child .heat-cell[style]").length' >> %t.txt
// RUN: FileCheck %s < %t.txt
// CHECK:      pool.h{{.*}} None None
// CHECK:      work [[SKEW:[0-9.]+]] 2
// CHECK:      Run Compile Idle workers
// CHECK:      rank 0 ok
// CHECK-NEXT: {{^ ?([5-9][0-9][0-9] ms|1\.[0-4][0-9] s)}} 0 {{[0-9.]+}} s
// CHECK:      Stage Total Spread Skew Slowest
// CHECK-NEXT: work {{.*}} [[SKEW]]{{0?}}× rank 2
// CHECK-NEXT: (idle workers) {{.*}} – – –
// CHECK-NEXT: {{^}}0

#include "Inputs/pool.h"
#include <cstdlib>

int main() {
  using namespace std::chrono_literals;
  const char *Rank = std::getenv("RANK");
  app::Pool Pool(2);
  Pool.submit("work", [&] {
    std::this_thread::sleep_for(!Rank ? 1ms : *Rank == '2' ? 1500ms : 500ms);
  });
  std::this_thread::sleep_for(1600ms);
}

// At 1280 px, long text is folded and can be unfolded, a line number stays with
// its file, and a wide tree draws its heaviest lines and can be searched.
// REQUIRES: chromium
// RUN: %build %s -o %t && %record %t
// RUN: rm -rf %t.out && tasktrail report %t.log -o %t.out
// RUN: %browse %t.out '#jobs' 'eval=main.querySelector("tbody tr").offsetHeight < 100' \
// RUN:   text=tbody focus=.fold key=Enter text=tbody '#registry' \
// RUN:   'eval=[...main.querySelectorAll(".place")].map(place => place.getClientRects().length)' \
// RUN:   '#stacks' 'eval=main.querySelectorAll(".line").length < 100' \
// RUN:   'focus=.block:last-child input' type=stage1499 text=.block:last-child | FileCheck %s
// CHECK:      True
// CHECK-NEXT: SELECT column0, {{.*}}…
// CHECK:      column199,
// CHECK-NEXT: 1 FROM t
// CHECK:      [1]
// CHECK-NEXT: True
// CHECK:      1 of {{[0-9,]+}} lines match
// CHECK:      stage1499

#include "Inputs/engine.h"

REGISTER_UDF(upper);

int main() {
  std::string Query = "SELECT ";
  for (int Column = 0; Column != 200; ++Column)
    Query += "column" + std::to_string(Column) + ",\n";
  app::request(Query + "1 FROM t", [] {
    for (int Stage = 1000; Stage != 1500; ++Stage)
      app::runNow(("stage" + std::to_string(Stage)).c_str(), [] {});
  });
}

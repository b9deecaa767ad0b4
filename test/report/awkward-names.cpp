// Links find their rows whatever the text, no figure is pushed off a screen of
// 1280 px, and figures agree with the commands' where values are extreme.
// REQUIRES: chromium
// RUN: %build %s -o %t && %record %t
// RUN: rm -rf %t.out %t.part && tasktrail report %t.log -o %t.out
// DEFINE: %{fits} = 'eval=[...main.querySelectorAll(".scroll")].every(box => box.scrollWidth <= box.clientWidth)'
// DEFINE: %{first} = 'focus=tbody a' key=Enter
// RUN: %browse %t.out '#jobs' %{fits} '#latency' %{fits} '#compiles' %{fits} \
// RUN:   '#compiles?by-label=SELECT' %{first} 'text=.block:last-child .status' \
// RUN:   '#latency?q=SELECT' %{first} text=.status \
// RUN:   '#stages?q=engine.h' %{first} text=.status \
// RUN:   '#stages?q=unattributed' 'eval=main.querySelector("tbody a") === null' \
// RUN:   '#duplicates' %{first} 'text=tbody tr' \
// RUN:   '#stacks' 'eval=main.querySelectorAll(".tree .badge").length' \
// RUN:   '#jobs?q=hashes' %{first} text '#jobs?q=retries' text=tbody | FileCheck %s
// CHECK-COUNT-3: True
// CHECK-NEXT: 2 of 4 match
// CHECK-NEXT: 1 of 3 match
// CHECK-NEXT: 2 of {{[0-9]+}} match
// CHECK-NEXT: True
// CHECK-NEXT: key=sum udf
// CHECK-NEXT: {{^}}3
// CHECK:      digest ≈ 1,152,921,504,606,847,
// CHECK-NEXT: rows 5{{$}}
// CHECK:      retries
// CHECK-NEXT: done

// A selection says nothing about the duplicates that it leaves out.
// RUN: tasktrail report %t.log --job=hashes -o %t.part
// RUN: grep -q 'no lost records in this part' %t.part/index.html

#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>

int main() {
  app::addFunction("sum");
  for (int Add = 0; Add != 5; ++Add)
    app::addFunction("key=sum");

  std::string Query = "SELECT ";
  for (int Column = 0; Column != 40; ++Column)
    Query += "column" + std::to_string(Column) + ",\r\n";
  {
    tasktrail::Job Job(Query, {.Group = Query});
    app::compile(Query, 100);
    app::compile(Query, 100);
  }
  app::compile("startup", 100);

  app::request("hashes", [] {
    tasktrail::count("digest", (int64_t(1) << 60) + 77);
    tasktrail::count("rows", 5);
  });
  app::request("retries", [] {
    try {
      tasktrail::CompileScope Compile("expr", "refused");
      throw 1;
    } catch (int) {
    }
  });
}

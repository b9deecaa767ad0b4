// A log exported as TORCH_TRACE reads back whole, with each job's compiles.
// RUN: %build %s -o %t && %record %t
// RUN: tasktrail export %t.log --to=torch-trace -o %t.txt
// RUN: tasktrail jobs %t.txt --strict --format=jsonl | FileCheck %s
// CHECK: "name":"0/0",{{.*}}"compile_count":2,

// RUN: FileCheck %s --check-prefix=LINE --strict-whitespace < %t.txt
// LINE:      {{^V[0-9]{4} [0-9:]{8}\.[0-9]{6} [0-9]+ [^:]+:[0-9]+\]}}
// LINE:      ] {"artifact":{"name":"plan",
// LINE-NEXT: {{^.}}scan{{$}}
// LINE-NEXT: {{^.$}}
// LINE-NEXT: {{^.}}V0101 00:00:00.000000 1 a.py:1] {"link": {}}

#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>

int main() {
  app::request("query", [] {
    app::compile("filter", 100);
    app::runNow("scan", [] { app::compile("project", 100); });
    tasktrail::artifact(
        "plan", "scan\n\nV0101 00:00:00.000000 1 a.py:1] {\"link\": {}}\n");
  });
}

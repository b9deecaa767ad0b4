// Rows have exactly the fields that the manual lists, and a field has one type.
// RUN: %build %s -o %t && %record --task-limit=1 %t
// RUN: cp %S/../torch/Inputs/train.log %t.log
// RUN: echo 'V0314 09:26:13.000000 4242 a.py:1] {"' >> %t.log/train.log
// RUN: tasktrail export %t.log --to=jsonl -o %t.jsonl
// RUN: python3 %S/Inputs/schema.py %root/docs/exports.md < %t.jsonl \
// RUN:   | FileCheck %s --check-prefix=KINDS
// KINDS: artifact census compile compile_start duplicate event header job link
// KINDS-SAME: other phase problem process registration sample slice stage task

// RUN: FileCheck %s < %t.jsonl
// CHECK: {"kind":"header","schema":"tasktrail","version":1}
// CHECK: "name":"blob",{{.*}}"data":null,"data_base64":"/wA="

#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>

int main() {
  app::addFunction("upper");
  app::addFunction("upper");
  app::request("query", [] {
    app::runNow("scan", [] { app::compile("plan", 30000); });
    tasktrail::artifact("blob", std::string("\xff\0", 2));
  });
}

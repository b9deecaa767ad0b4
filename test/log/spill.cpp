// More tasks in flight, jobs, counters and keys than the reader keeps in memory
// go through temporary files, and come out as they went in.
// RUN: %build -O1 %s -o %t && %record --callers=0 -- %t
// RUN: tasktrail jobs %t.log --format=csv --strict \
// RUN:   | awk -F, 'NR == 1 { for (i = 1; i <= NF; ++i) at[$i] = i; next } \
// RUN:     $at["name"] == "q" NR - 2 && $at["tasks"] == 2 && $at["n"] == 2 * (NR - 2) { ++right } \
// RUN:     END { print right, NR - 1 }' | FileCheck %s
// CHECK: 200000 200000

// RUN: tasktrail registry %t.log --format=csv | grep -c '^udf,.*shadowed' | grep -x 200000
// RUN: tasktrail duplicates %t.log --format=jsonl > %t.duplicates; test $? = 1
// RUN: count 200000 < %t.duplicates
// RUN: tail -n 1 %t.duplicates | grep '"key":"k199999"'

// Without a place for those files, the command says so.
// RUN: TMPDIR=%t.absent tasktrail jobs %t.log 2> %t.error; test $? = 2
// RUN: FileCheck %s --check-prefix=NOWHERE < %t.error
// NOWHERE: error: {{.*}}TMPDIR

#include "Inputs/pool.h"
#include <future>
#include <tasktrail/tasktrail.h>

int main() {
  std::promise<void> AllQueued;
  app::Pool Workers(1);
  Workers.post([&] { AllQueued.get_future().wait(); });
  for (int I = 0; I != 200000; ++I)
    app::request("q" + std::to_string(I), [&] {
      tasktrail::count("n", I);
      app::addFunction("k" + std::to_string(I));
      Workers.submit("scan", [I] {
        tasktrail::count("n", I);
        app::addFunction("k" + std::to_string(I));
      });
    });
  AllQueued.set_value();
}

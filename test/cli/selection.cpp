// Every command that reads a log takes the selection's flags, and its totals
// are then those of the selected records.
// RUN: %build %s -o %t && %record -- %t

// RUN: %rows jobs %t.log --job='q[12],7-8' name | xargs | grep -x 'q1 q2 8'
// RUN: %rows jobs %t.log --job=q1 --job='a, b' name | xargs | grep -x 'q1 a, b'
// RUN: %rows tasks %t.log --job=q2 'job, stage == "scan"' | xargs \
// RUN:   | grep -x 'q2 False q2 True q2 True'
// RUN: %rows compiles %t.log --job=q2 label | xargs | grep -x 'plan-q2'
// RUN: %rows events %t.log --job=q2 data | xargs | grep -x q2
// RUN: %rows registry %t.log --job=q2 key | xargs | grep -x 'q2'
// RUN: %rows stages %t.log --job=q2 'spawned if stage == "scan" else None' \
// RUN:   | grep -x 2
// RUN: %rows summary %t.log --job=q2 \
// RUN:   'jobs, tasks, spawned, compiles, registrations, selection' \
// RUN:   | grep -x '1 3 3 1 1 --job=q2'
// RUN: for to in jsonl perfetto torch-trace; do \
// RUN:   tasktrail export %t.log --to=$to --job=q2 > %t.out || exit 1; \
// RUN:   grep -q plan-q2 %t.out && not grep plan-q1 %t.out || exit 1; done
// RUN: rm -rf %t.report && tasktrail report %t.log --job=q2 -o %t.report
// RUN: grep -rq plan-q2 %t.report && not grep -rq plan-q1 %t.report

// A slow job brings its quick tasks along.
// RUN: %rows tasks %t.log --job='q*,slow' --slower-than=0.3s \
// RUN:   'sum(row.job == "slow" for row in rows)' | grep -x 3
// RUN: %rows jobs %t.log --slower-than=300ms 'wall_ns >= 300 * ms' | uniq \
// RUN:   | grep -x True

// Time selects what overlaps. The moments come from the log itself.
// RUN: end=$(%rows summary %t.log wall_ns); \
// RUN:   begun=$(%rows events %t.log --job=slow time_ns); \
// RUN:   %rows jobs %t.log --last=$((end - begun))ns name | xargs | grep -x 'slow late'
// RUN: range=$(%rows events %t.log --job=slow \
// RUN:   '"-".join(str(round(time_ns / 1e9 + s, 3)) for s in (0.1, 0.2))'); \
// RUN:   %rows jobs %t.log --seconds=$range name | xargs | grep -x slow
// RUN: tasktrail jobs %t.log --seconds=4000-5000 2>&1 \
// RUN:   | grep 'note: --seconds=4000-5000 selects nothing'

// A selection of everything has the log's own totals.
// RUN: FIGURES='sorted((r.stage, r.spawned, r.started, r.run_ns > 0) \
// RUN:   for r in rows)'; \
// RUN:   diff <(%rows stages %t.log "$FIGURES") <(%rows stages %t.log --last=1h "$FIGURES")

// RUN: tasktrail jobs %t.log --job= 2>&1 | grep 'job is empty, so it leaves nothing out'

// What a selection hides is not said to be absent.
// RUN: not tasktrail where q1 %t.log --job=q2 2>&1 | grep 'recorded in the selection'
// RUN: %record --detail=count -- %t
// RUN: tasktrail stages %t.log --job=q2 2>&1 | grep 'are lower bounds'

// RUN: for flag in --last=5 --slower-than=fast --seconds=3-1 --group=, ; do \
// RUN:   tasktrail jobs %t.log $flag; test $? = 2 || exit 1; done 2>&1 \
// RUN:   | grep -v ^+ | FileCheck %s
// CHECK:      --last=5: expected a number and a unit
// CHECK-NEXT: --slower-than=fast: expected a number and a unit
// CHECK-NEXT: --seconds=3-1: a range must not end before it starts
// CHECK-NEXT: --group=,: the list names nothing

#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>
#include <unistd.h>

static void query(const std::string &Name, unsigned SleepUs = 0) {
  app::request(Name, [&] {
    app::note(Name);
    tasktrail::event("begun", Name);
    app::runNow("scan", [&] { app::compile("plan-" + Name, 10); });
    app::runNow("scan", [] {});
    usleep(SleepUs);
  });
}

int main() {
  app::addFunction("early");
  app::compile("in no task", 10);
  for (const char *Name : {"q1", "q2", "q3", "8", "a, b"})
    query(Name);
  query("slow", 400000);
  query("late");
}

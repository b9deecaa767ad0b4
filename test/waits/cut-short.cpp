// A job that hung in a process whose end is not known may have lasted for any
// time up to now. Selections keep it, and its times are marked as lower bounds.
// RUN: %build %s -o %t && rm -rf %t.log
// RUN: env TASKTRAIL_OPTIONS=dir=%t.log %t hang; test $? = 137

// RUN: tasktrail jobs %t.log --slower-than=300ms 2>&1 | FileCheck %s --implicit-check-not=quick
// CHECK: hung {{.*}} at least this long
// CHECK: note: {{.*}} may have lasted long enough for --slower-than=300ms
// RUN: for follow in '' --follow; do \
// RUN:   %rows events %t.log --slower-than=300ms $follow job | xargs | grep -x hung || exit; \
// RUN: done
// RUN: %rows jobs %t.log --slower-than=300ms --follow name | xargs | grep -x hung
// RUN: %rows tasks %t.log --seconds=0.3-60 job | xargs | grep -x 'hung hung'
// RUN: %rows jobs %t.log --slower-than=1d name | count 0

// RUN: %rows jobs %t.log 'name, lower_bounds' | FileCheck %s --check-prefix=JOBS
// JOBS:      quick []
// JOBS-NEXT: hung ['wall_ns', 'run_ns', 'blocked_ns']
// RUN: tasktrail jobs %t.log --by=name --sort=name | FileCheck %s --check-prefix=GROUPS
// GROUPS:      hung {{.*}} ≥
// GROUPS-NEXT: quick {{[^≥]*$}}
// RUN: rm -rf %t.report && tasktrail report %t.log -o %t.report
// RUN: grep -rq 'unfinished jobs are lower bounds' %t.report

// A later process moves the end of the log past the hung one's last record.
// RUN: rm -rf %t.killed && cp -r %t.log %t.killed
// RUN: env TASKTRAIL_OPTIONS=dir=%t.log %t
// RUN: %rows jobs %t.log --last=300ms name | xargs | grep -x 'hung quick'

// With a known end, a job is as long as the log says.
// RUN: %record %t hang; %rows jobs %t.log --slower-than=300ms 'name, lower_bounds' | grep -xF 'hung []'
// RUN: %rows compare %t.log %t.killed --job=hung lower_bounds | grep -xF "['new_p50_ns', 'new_p99_ns']"

// The job may hang in a child, after its own process has exited.
// RUN: rm -rf %t.log && env TASKTRAIL_OPTIONS=dir=%t.log %t fork | cat
// RUN: %rows jobs %t.log --slower-than=300ms --job=hung lower_bounds | grep wall_ns

#include "Inputs/engine.h"
#include <csignal>
#include <poll.h>
#include <tasktrail/tasktrail.h>
#include <unistd.h>

int main(int Count, char **Words) {
  std::string Mode = Count > 1 ? Words[1] : "";
  app::request("quick", [] { tasktrail::event("begun", ""); });
  if (Mode.empty())
    return 0;
  app::request("hung", [&] {
    tasktrail::event("begun", "");
    if (Mode == "fork" && fork())
      return;
    app::runNow("last", [&] {
      poll(nullptr, 0, 310);
      raise(SIGKILL);
    });
  });
}

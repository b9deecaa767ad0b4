// The caveats that follow from how a run was recorded.

#include "reader/Caveat.h"
#include "internal/options.h"

using namespace tasktrail;

bool tasktrail::countsTasks(const records::Process &Proc) {
  std::string Text(Proc.Options);
  Options Given = Options::defaults();
  OptionError Unused;
  return Given.parse(Text.data(), Unused) &&
         (Given.Detail == DetailLevel::Count || Given.profiling());
}

Caveat tasktrail::tasksOnlyCounted(const records::Process &Proc) {
  return {&Proc, "tasks_only_counted",
          "this run only counted some tasks (detail=count, or profiling), so "
          "a job's wall time, run time and tasks are lower bounds; stage "
          "totals are exact",
          "jobs.wall_ns jobs.run_ns jobs.blocked_ns jobs.late_ns jobs.tasks "
          "jobs.p*_ns jobs.max_ns compare.*_p*_ns",
          "jobs.compile_share tasks.id why.duration_ns stuck.state"};
}

Caveat tasktrail::attachedLate(const records::Process &Proc) {
  return {&Proc, "attached",
          "recording was attached to a running process, so earlier "
          "registrations were not seen, and work that was in flight has no job",
          "", "registrations.* duplicates.* changes.*"};
}

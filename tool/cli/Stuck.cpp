// tasktrail stuck: lists the jobs that have not finished.

#include "analysis/Stuck.h"
#include "cli/ListingCommand.h"
#include "cli/SelectionFlags.h"

using namespace llvm;
using namespace tasktrail;

static Expected<int> runStuck(const Arguments &Given) {
  Expected<std::optional<uint64_t>> OlderThan = duration(Given, "older-than");
  if (!OlderThan)
    return OlderThan.takeError();
  ListingCommand Listing(Given);
  Listing.IsOfJobs = true;
  StuckSearch Search{OlderThan->value_or(selection::NsPerSecond),
                     Given.has("live")};
  Expected<int> Status = Listing.listLog(0, [&](ListingOptions Options) {
    return listStuck(std::move(Options), Search);
  });
  if (Status && Search.OnlyLive && !Search.AnyLive)
    return usageError("--live: no running process writes to this log");
  if (Search.AnyOfUnknownAge)
    tell("note: the log does not say when its process ended, so a job is "
         "listed if it may have lasted as long as --older-than");
  if (Search.YoungAtDeath)
    tell("note: --older-than=0s shows " + Twine(Search.YoungAtDeath) +
         " more, unfinished but younger, in a process that did not end "
         "cleanly");
  if (Search.AnyPending)
    tell("note: a pending job has a task that never ran; it is queued, or was "
         "dropped, as a stopped timer or cancelled work is");
  if (Status && Listing.Rows)
    return ExitFinding;
  return Status;
}

static const Registered<Command> Entry(
    {"stuck", "[LOG]", "List the unfinished jobs, and what each waits for",
     "tasktrail stuck --older-than=30s",
     withLogListingFlags({{"older-than", "DURATION",
                           "Only jobs that began this long ago (default 1s)"},
                          {"live", "",
                           "Only running processes; exit 2 if there is none"}}),
     runStuck});

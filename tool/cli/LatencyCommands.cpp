// The commands about why jobs are slow, and whether they have become slower.

#include "analysis/Compare.h"
#include "analysis/Display.h"
#include "analysis/Why.h"
#include "cli/ListingCommand.h"
#include <cmath>

using namespace llvm;
using namespace tasktrail;

static Expected<int> runWhy(const Arguments &Given) {
  WhyQuery Query(Given.Operands[0].str());
  Query.EveryStep = Given.has("every-step");
  ListingCommand Listing(Given);
  Listing.IsOfJobs = true;
  Listing.PrintFooter = [&] {
    if (Query.Matches)
      Listing.Out->print(Section{"", Query.Totals});
  };
  Expected<int> Status = Listing.listLog(1, [&](ListingOptions Options) {
    return listWhy(std::move(Options), Query);
  });
  if (!Status)
    return Status;
  if (!Query.Matches && Query.IsUnfinished) {
    tell("the records of the job '" + Query.Target +
         "' are lost; it is unfinished, and `tasktrail stuck` shows where");
    return ExitFinding;
  }
  if (!Query.Matches) {
    tell("there is no job '" + Query.Target + "'" + Listing.Within +
         Query.Close.suggestion());
    return ExitFinding;
  }
  if (Query.ForeignNs)
    tell("note: at least " + displayDuration(int64_t(Query.ForeignNs)) +
         " of `run` is other work, such as another job, that ran inside this "
         "job's tasks");
  if (Query.OverwrittenNs)
    tell("note: the log lacks the job's first " +
         displayDuration(int64_t(Query.OverwrittenNs)) +
         ", so the steps of that time are a guess");
  if (Query.Matches > 1)
    tell("note: " + Twine(Query.Matches) +
         " jobs have that name; this is the slowest, " + Query.Listed.str());
  return Status;
}

static const Registered<Command> Why(
    {"why", "JOB|ID [LOG]", "Divide a job's wall time along its critical path",
     "tasktrail why q17",
     withLogListingFlags(
         {{"every-step", "",
           "In text too, list each step and not the main sums"}}),
     runWhy});

static Expected<int> runCompare(const Arguments &Given) {
  Baseline Old;
  if (std::optional<StringRef> Text = Given.value("fail-above")) {
    StringRef Number = Text->trim();
    if (!Number.consume_back("%") || Number.rtrim().getAsDouble(Old.Limit) ||
        !std::isfinite(Old.Limit) || Old.Limit < 0)
      return usageError("--fail-above=" + *Text +
                        ": expected a percentage, as in 10% or 2.5%");
    Old.Limit /= 100;
  }
  Expected<LogSession> Session = LogSession::open(Given, 0);
  if (!Session)
    return Session.takeError();
  Session->ExpectsJobs = true;
  Driver OldRun;
  OldRun.add(Old, [](const Output &) {});
  Expected<int> OldStatus = Session->run(OldRun);
  if (!OldStatus)
    return OldStatus;
  if (OldRun.failed())
    return usageError("the old run could not be read whole");

  ListingCommand Listing(Given);
  Listing.IsOfJobs = true;
  Expected<int> Status = Listing.listLog(1, [&](ListingOptions Options) {
    return listComparison(std::move(Options), Old);
  });
  if (!Status)
    return Status;
  if (Old.CutShort)
    tell("warning: " + Twine(Old.CutShort) +
         (Old.CutShort == 1 ? " group has" : " groups have") +
         " far more failed or unfinished jobs in one run than in the other, "
         "so the times may not be comparable");
  if (!Old.Shared)
    tell("warning: no group has jobs in both runs, so nothing was compared");
  return Old.Regressed ? ExitFinding : std::max(*Status, *OldStatus);
}

static const Registered<Command> Compare(
    {"compare", "OLD NEW",
     "Compare each group of jobs in two runs; exit 1 if one is slower",
     "tasktrail compare logs/before logs/after --fail-above=20%",
     withLogListingFlags({{"fail-above", "PERCENT",
                           "How much a median may grow; 10% unless given"}}),
     runCompare});

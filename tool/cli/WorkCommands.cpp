// The commands about what a program did: its tasks, compiles and events.

#include "analysis/Compiles.h"
#include "analysis/Events.h"
#include "analysis/JobGroups.h"
#include "analysis/Profile.h"
#include "analysis/Stages.h"
#include "analysis/Summary.h"
#include "analysis/Tree.h"
#include "analysis/Work.h"
#include "cli/ListingCommand.h"
#include "cli/SelectionFlags.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace tasktrail;

template <auto Make> static Expected<int> runListing(const Arguments &Given) {
  return ListingCommand(Given).listLog(0, Make);
}

static Expected<int> runJobs(const Arguments &Given) {
  std::optional<StringRef> By = Given.value("by");
  ListingCommand Listing(Given);
  Listing.IsOfJobs = true;
  if (!By)
    return Listing.listLog(0, listJobs);
  if (By != "group" && By != "name")
    return usageError("--by=" + *By + ": expected group or name");
  return Listing.listLog(0, [&](ListingOptions Options) {
    return listJobGroups(std::move(Options),
                         By == "group" ? JobKey::Group : JobKey::Name);
  });
}

static const Registered<Command>
    Jobs({"jobs", "[LOG]", "List each job, with all its tasks added in",
          "tasktrail jobs --sort compile --top 10\ntasktrail jobs --by group",
          withLogListingFlags({{"by", "KEY",
                                "Sum by group or name, with percentiles"},
                               followFlag(),
                               foreverFlag()}),
          runJobs});

static const Registered<Command>
    Tasks({"tasks", "[LOG]", "List each logged task by itself",
           "tasktrail tasks --sort queue --top 10", withLogListingFlags(),
           runListing<listTasks>});

static const Registered<Command>
    Stages({"stages", "[LOG]",
            "List each stage's exact totals, and the skew between ranks",
            "tasktrail stages --sort p99", withLogListingFlags(),
            runListing<listStages>});

static Expected<int> runSummary(const Arguments &Given) {
  ListingCommand Listing(Given);
  Expected<ListingOptions> Options = Listing.prepare();
  if (!Options)
    return Options.takeError();
  Expected<LogSession> Session = LogSession::open(Given, 0);
  if (!Session)
    return Session.takeError();
  Session->TellProblems = !Options->ForPeople;
  std::unique_ptr<Parser> Summary =
      summarize(Options->ForPeople, Session->selectionText());
  Driver Parsers;
  Parsers.add(*Summary,
              [&](const Output &Piece) { Listing.Out->print(Piece); });
  return Session->run(Parsers);
}

static const Registered<Command> Summary(
    {"summary", "[LOG]", "Count what a log holds, and name its problems",
     "tasktrail summary --strict", withLogListingFlags(), runSummary});

static Expected<int> runCompiles(const Arguments &Given) {
  std::optional<StringRef> Name = Given.value("by");
  if (!Name)
    return runListing<listCompiles>(Given);
  auto By = StringSwitch<std::optional<CompileGroup>>(*Name)
                .Case("engine", CompileGroup::Engine)
                .Case("label", CompileGroup::Label)
                .Case("site", CompileGroup::Site)
                .Default(std::nullopt);
  if (!By)
    return usageError("--by=" + *Name + ": expected engine, label or site");
  return ListingCommand(Given).listLog(0, [By = *By](ListingOptions Options) {
    return listCompileGroups(std::move(Options), By);
  });
}

static const Registered<Command> Compiles(
    {"compiles", "[LOG]", "List each compile, or groups of them",
     "tasktrail compiles --by label --sort recompile",
     withLogListingFlags({{"by", "GROUP", "Sum by engine, label or site"},
                          followFlag(),
                          foreverFlag()}),
     runCompiles});

static Expected<int> runEvents(const Arguments &Given) {
  Expected<NameList> Kinds = nameList(Given, "kind");
  if (!Kinds)
    return Kinds.takeError();
  return ListingCommand(Given).listLog(0, [&](ListingOptions Options) {
    return listEvents(std::move(Options), *Kinds);
  });
}

static const Registered<Command> Events(
    {"events", "[LOG]", "List the program's own records",
     "tasktrail events --kind 'cache_*' --format jsonl",
     withLogListingFlags({{"kind", "LIST", "Only these kinds: names and globs"},
                          followFlag(),
                          foreverFlag()}),
     runEvents});

static Expected<int> runProfile(const Arguments &Given) {
  constexpr uint64_t FunctionsForPeople = 10;
  ProfileOptions Chosen;
  if (Error Failed = nameList(Given, "stage").moveInto(Chosen.Stages))
    return std::move(Failed);
  ListingCommand Listing(Given);
  Expected<int> Status = Listing.listLog(0, [&](ListingOptions Options) {
    if (Options.ForPeople && !Given.has("top") && !Given.has("sort"))
      Chosen.PerStage = FunctionsForPeople;
    return listProfile(std::move(Options), Chosen);
  });
  if (Status && !Listing.Rows)
    tell("there are no such samples; `tasktrail run --stages=LIST` takes some");
  return Status;
}

static const Registered<Command> Profile(
    {"profile", "[LOG]", "List the hottest functions of each profiled stage",
     "tasktrail run --stages join --task-limit 3 -- ./engine\n"
     "tasktrail profile --stage join",
     withLogListingFlags({{"stage", "LIST",
                           "Only these stages: names, globs and ranges"}}),
     runProfile});

static Expected<int> runTree(const Arguments &Given) {
  StringRef Target = Given.Operands[0];
  NearMisses Close(Target);
  ListingCommand Listing(Given);
  Expected<int> Status = Listing.listLog(1, [&](ListingOptions Options) {
    return listTree(std::move(Options), Target.str(), Close);
  });
  if (!Status || Listing.Rows)
    return Status;
  tell("there is no task or job '" + Target + "'" + Listing.Within +
       Close.suggestion());
  return ExitFinding;
}

static const Registered<Command>
    Tree({"tree", "ID|JOB [LOG]",
          "Show the spawn sites above a task, and the tasks below it",
          "tasktrail tree q17", withLogListingFlags(), runTree});

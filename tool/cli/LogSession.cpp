// Opens a command's log and runs its parsers.

#include "cli/LogSession.h"
#include "cli/ProgressLine.h"
#include "cli/SelectionFlags.h"
#include "cli/StopSignals.h"
#include "reader/Following.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include <climits>
#include <poll.h>

using namespace llvm;
using namespace tasktrail;

static void warnOf(StringRef Name, const Twine &First, uint64_t Count = 1) {
  tell("warning: " + First + " [" + Name +
       (Count > 1 ? ", " + std::to_string(Count) + " in all" : "") + "]");
}

std::vector<Flag> tasktrail::withLogFlags(std::vector<Flag> Own) {
  append_range(Own, selectionFlags());
  Own.push_back({"rank", "N", "Read only the processes of this rank"});
  Own.push_back({"strict", "", "Exit 1 if the log has a problem"});
  return Own;
}

Flag tasktrail::followFlag() {
  return {"follow", "", "Read on as the log grows, until its processes end"};
}

Flag tasktrail::foreverFlag() {
  return {"forever", "", "With --follow, then wait for the folder's next log"};
}

Expected<LogSession> LogSession::open(const Arguments &Given, size_t Operand,
                                      bool Follows) {
  Expected<std::optional<uint64_t>> Rank = Given.number("rank");
  if (!Rank)
    return Rank.takeError();
  Expected<Selection> Chosen = readSelection(Given);
  if (!Chosen)
    return Chosen.takeError();
  bool Named = Operand < Given.Operands.size();
  if (!Named && sys::fs::is_symlink_file(LatestRun) &&
      !sys::fs::exists(LatestRun))
    return fileError(LatestRun,
                     "the latest run wrote no log, or it was removed");
  if (!Named && !sys::fs::exists(LatestRun))
    return usageError("no LOG is named, and there is no " + LatestRun +
                      " here; record one with `tasktrail run`");
  StringRef Path = Named ? Given.Operands[Operand] : LatestRun;
  Follows |= Given.has("follow");
  bool Forever = Given.has("forever");
  if (Forever && !Follows)
    return usageError("--forever needs --follow");
  if (Forever && !sys::fs::is_directory(Path))
    return fileError(Path, "--forever needs a folder that exists");
  Expected<Log> Opened = Follows ? Log() : Log::open(Path);
  if (!Opened)
    return Opened.takeError();
  LogSession Session(std::move(*Opened), std::move(*Chosen));
  if (*Rank)
    Session.Rank = int(std::min<uint64_t>(**Rank, INT_MAX));
  Session.Follows = Follows;
  Session.Forever = Forever;
  Session.Followed = Path.str();
  Session.Strict = Given.has("strict");
  return std::move(Session);
}

void LogSession::connect(Sink &Records, bool Selected) {
  Records.Chosen = Selected && !Chosen.keepsAll() ? &Chosen : nullptr;
  Records.OnlyRank = Rank;
  Records.Progress = showProgress;
  Records.Note = [](const std::string &Message) {
    clearProgress();
    tell("note: " + Message);
  };
}

Error LogSession::survey(std::string_view Kind, bool Selected,
                         RecordHandler Handle) {
  Sink Records;
  connect(Records, Selected);
  Records.subscribe(Kind, std::move(Handle), /*KeepsPointers=*/false);
  Error Failed = Opened.read(Records);
  clearProgress();
  return Failed;
}

bool LogSession::isMerged() const {
  return Follows ? sys::fs::is_directory(Followed) : files() > 1;
}

/// A follower may run for months, so it warns at once: of each kind of problem
/// once, and of gaps at most once a second.
Error LogSession::follow(Driver &Parsers) {
  Sink &Records = Parsers.sink();
  if (Wait) {
    Records.Progress = [](double) {};
    Records.Note = [](const std::string &) {};
    return Parsers.run(
        [&](Sink &Into) { return followLog(Followed, Into, Wait); });
  }
  catchStopSignals();
  std::set<std::string> Said;
  std::chrono::steady_clock::time_point NextGapWarning;
  auto Warn = [&](StringRef Detail, StringRef Name) {
    clearProgress();
    if (Name == "overtaken") {
      auto Now = std::chrono::steady_clock::now();
      if (Now < NextGapWarning)
        return;
      NextGapWarning = Now + std::chrono::seconds(1);
    } else if (!Said.insert(Name.str()).second) {
      return;
    }
    warnOf(Name, Detail);
  };
  return Parsers.run([&](Sink &Into) {
    Into.watch<records::Problem>(
        [&](const records::Problem &Given) { Warn(Given.Detail, Given.Name); });
    Into.watch<Pause>([&](const Pause &) {
      clearProgress();
      for (const Caveats::Entry *Each : Parsers.caveats().aboutShown())
        if (!Said.count(Each->Name))
          Warn(Each->Detail, Each->Name);
    });
    auto Sleep = [&](std::chrono::milliseconds Length) {
      // Unlike a sleep, this ends at a signal.
      poll(nullptr, 0, int(Length.count()));
      return !isStopAsked() && !outs().has_error() && !Parsers.failed() &&
             !HasEnough();
    };
    return followLog(Followed, Into, Sleep, Forever);
  });
}

Expected<int> LogSession::run(Driver &Parsers) {
  Sink &Records = Parsers.sink();
  connect(Records, /*Selected=*/true);
  // That a process still runs needs no warning, unless --strict fails on it.
  Records.CountsRunning = Strict;
  // Under a selection, a census would count only the selected jobs.
  bool LacksJobs = ExpectsJobs && !Records.Chosen && !Follows;
  if (LacksJobs)
    Records.watch<records::Census>([&](const records::Census &Given) {
      LacksJobs &= !Given.Jobs && !Given.Proc->OverwrittenNs &&
                   Given.Proc->Format == "tasktrail";
    });
  Error Failed = Follows ? follow(Parsers) : Parsers.run(Opened);
  TellProblems &= !Follows;
  clearProgress();
  if (Failed)
    return std::move(Failed);

  if (BeforeWarnings)
    BeforeWarnings();
  if (LacksJobs)
    tell("note: " + path() +
         " has no job at all; unless none has begun yet, the program needs a "
         "`jobs` rule that names the function which handles a request, and "
         "`tasktrail scan` may propose one");
  if (Records.Chosen && !Chosen.KeptAny && !Wait)
    tell("note: " + Chosen.Text + " selects nothing that this command shows");
  if (Chosen.KeptInDoubt && !Wait)
    tell("note: the log does not say when its process ended, so unfinished "
         "work is selected if it may have lasted long enough for " +
         Chosen.Text);
  if (TellProblems) {
    for (const auto &[Name, Seen] : Records.problems())
      warnOf(Name, Seen.FirstDetail, Seen.Count);
    for (const Caveats::Entry *Each : Parsers.caveats().aboutShown())
      warnOf(Each->Name, Each->Detail);
  }
  return Strict && !Records.problems().empty() ? ExitFinding : ExitDone;
}

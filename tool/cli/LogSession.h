// What every command that reads a log shares: the LOG operand, the
// selection, --rank, --strict, progress, and a word on stderr about problems.

#ifndef TASKTRAIL_CLI_LOGSESSION_H
#define TASKTRAIL_CLI_LOGSESSION_H

#include "analysis/Driver.h"
#include "cli/Command.h"
#include "reader/follow/Follower.h"

namespace tasktrail {

/// Where `run` puts its folders, and the link there to the latest run.
constexpr llvm::StringLiteral RunsFolder = "tasktrail-logs";
constexpr llvm::StringLiteral LatestRun = "tasktrail-logs/latest";

/// Adds the selection's flags, --rank and --strict to a command's own flags.
std::vector<Flag> withLogFlags(std::vector<Flag> Own);

Flag followFlag();
Flag foreverFlag();

class LogSession {
public:
  /// The log is the operand at that index, or else the latest run.
  /// It is followed if Follows or --follow says so, and cannot then be
  /// surveyed.
  static llvm::Expected<LogSession> open(const Arguments &Given, size_t Operand,
                                         bool Follows = false);

  /// Runs the driver's parsers over the log. Returns ExitFinding for a problem
  /// under --strict, and else ExitDone.
  llvm::Expected<int> run(Driver &Parsers);

  /// Runs a handler over the records of one type in a pass of its own, which
  /// says nothing of problems.
  template <class Record, class Handler>
  llvm::Error survey(Handler Handle, bool Selected) {
    return survey(Record::Kind, Selected, handlerOf<Record>(Handle));
  }

  /// The selection's flags as they were typed, or empty.
  const std::string &selectionText() const { return Chosen.Text; }
  const std::string &path() const { return Follows ? Followed : Opened.path(); }
  size_t files() const { return Opened.files(); }
  bool follows() const { return Follows; }
  /// Whether rows may come from several processes.
  bool isMerged() const;

  /// A follower stops once this gives true.
  std::function<bool()> HasEnough = [] { return false; };
  /// If set, it waits for a follower, and nothing is said on stderr.
  std::function<bool(std::chrono::milliseconds)> Wait;

  /// Set it false where the output itself lists the problems.
  bool TellProblems = true;
  /// If so, a note says when the log has no job at all.
  bool ExpectsJobs = false;
  /// If set, it is called once the parsers have finished.
  std::function<void()> BeforeWarnings;

private:
  LogSession(Log Opened, Selection Chosen)
      : Opened(std::move(Opened)), Chosen(std::move(Chosen)) {}
  void connect(Sink &Records, bool Selected);
  llvm::Error survey(std::string_view Kind, bool Selected,
                     RecordHandler Handle);

  llvm::Error follow(Driver &Parsers);

  Log Opened;
  std::string Followed;
  bool Follows = false, Forever = false;
  Selection Chosen;
  std::optional<int> Rank;
  bool Strict = false;
};

} // namespace tasktrail

#endif

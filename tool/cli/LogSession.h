// What every command that reads a log shares: the LOG operand, --rank,
// --strict, progress, and a word on stderr about problems.

#ifndef TASKTRAIL_CLI_LOGSESSION_H
#define TASKTRAIL_CLI_LOGSESSION_H

#include "analysis/Driver.h"
#include "cli/Command.h"

namespace tasktrail {

/// Where `run` puts its folders, and the link there to the latest run.
constexpr llvm::StringLiteral RunsFolder = "tasktrail-logs";
constexpr llvm::StringLiteral LatestRun = "tasktrail-logs/latest";

/// Adds --rank and --strict to a command's own flags.
std::vector<Flag> withLogFlags(std::vector<Flag> Own);

class LogSession {
public:
  /// The log is the operand at that index, or else the latest run.
  static llvm::Expected<LogSession> open(const Arguments &Given,
                                         size_t Operand);

  /// Runs the driver's parsers over the log. Returns ExitFinding for a problem
  /// under --strict, and else ExitDone.
  llvm::Expected<int> run(Driver &Parsers);

  const std::string &path() const { return Opened.path(); }
  size_t files() const { return Opened.files(); }

  /// Set it false where the output itself lists the problems.
  bool TellProblems = true;

private:
  explicit LogSession(Log Opened) : Opened(std::move(Opened)) {}

  Log Opened;
  std::optional<int> Rank;
  bool Strict = false;
};

} // namespace tasktrail

#endif

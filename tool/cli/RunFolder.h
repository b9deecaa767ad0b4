// The folder of one run's logs, which no other run writes to.

#ifndef TASKTRAIL_CLI_RUNFOLDER_H
#define TASKTRAIL_CLI_RUNFOLDER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace tasktrail {

class RunFolder {
public:
  /// Makes the folder if need be, and holds it until this process ends. With no
  /// name, it is a new one under RunsFolder.
  static llvm::Expected<RunFolder> claim(llvm::StringRef Named);

  /// Points LatestRun here, if it can.
  void markLatest() const;
  /// Of this rank, where a launcher runs one `tasktrail run` for each.
  bool hasLogs() const;
  /// Removes it if it was made here and is empty.
  void abandon() const;

  /// As the user would write it, and in full.
  std::string Shown, Absolute;

private:
  llvm::Error lock() const;

  std::optional<int> Rank;
  bool Made = false;
};

} // namespace tasktrail

#endif

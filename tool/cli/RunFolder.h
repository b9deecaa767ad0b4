// The folder of a run's logs, which no other run writes to meanwhile.

#ifndef TASKTRAIL_CLI_RUNFOLDER_H
#define TASKTRAIL_CLI_RUNFOLDER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace tasktrail {

class RunFolder {
public:
  /// Makes the folder if need be, and holds it until this process ends. With no
  /// name, it is a new one under RunsFolder, which the ranks of a job share.
  static llvm::Expected<RunFolder> claim(llvm::StringRef Named);

  /// Points LatestRun here, if it can.
  void markLatest() const;
  /// Where a launcher runs one `tasktrail run` for each rank, another rank's
  /// files are not this run's.
  bool isOurs(llvm::StringRef FileName) const;
  /// The paths of this run's files, and not of an earlier run's.
  std::vector<std::string> files() const;
  bool hasLogs() const;
  /// Removes it if it was made here and is empty.
  void abandon() const;

  /// As the user would write it, and in full.
  std::string Shown, Absolute;
  std::optional<int> Rank;

private:
  llvm::Error resolve();
  llvm::Expected<const char *> lock() const;
  llvm::Error makeNew();
  void noteEarlierRuns();

  llvm::StringSet<> EarlierFiles;
  bool Made = false, Disposable = false;
};

} // namespace tasktrail

#endif

// Says what went wrong with a recorded run, and above all why it has no log.

#ifndef TASKTRAIL_CLI_RUNOUTCOME_H
#define TASKTRAIL_CLI_RUNOUTCOME_H

#include "cli/Child.h"
#include "cli/RunFolder.h"
#include "internal/options.h"
#include "reader/SiteTables.h"

namespace tasktrail {

class RunOutcome {
public:
  /// Starts to watch the folder, so make it before the program starts.
  RunOutcome(const RunFolder &Folder, const Options &Used,
             llvm::ArrayRef<llvm::StringRef> Words);

  void tellLosses(const ChildResult &Result) const;

private:
  bool tellUnwritten() const;
  bool tellRemoved() const;
  std::string whyNoLog(const ChildResult &Result,
                       llvm::ArrayRef<TableSite> Sites) const;

  const RunFolder &Folder;
  const Options &Used;
  llvm::ArrayRef<llvm::StringRef> Words;
  /// An inotify queue of the files that left the folder.
  int Removals;
};

} // namespace tasktrail

#endif

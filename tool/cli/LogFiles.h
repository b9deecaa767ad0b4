// Finds tasktrail's own logs as files, for the commands that copy or delete.

#ifndef TASKTRAIL_CLI_LOGFILES_H
#define TASKTRAIL_CLI_LOGFILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace tasktrail {

/// An empty file in a folder that holds snapshots alone. The copy of an ended
/// log has the same bytes as the log, so nothing else tells the two apart.
constexpr char SnapshotMarker[] = ".tasktrail-snapshot";

/// Whether it is a regular file that starts as a log, whatever its name.
llvm::Expected<bool> isLogFile(llvm::StringRef Path);

/// The paths, in order, of a folder's files that are both named as logs and
/// start as logs. Links are among them only if they are to be followed.
llvm::Expected<std::vector<std::string>> listLogFiles(llvm::StringRef Folder,
                                                      bool FollowLinks);

} // namespace tasktrail

#endif

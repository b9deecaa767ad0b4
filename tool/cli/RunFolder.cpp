// Earlier runs are known by their logs, and runs still going by a lock on the
// folder. The ranks of one job share that lock, and each looks for its own log.

#include "cli/RunFolder.h"
#include "cli/LogSession.h"
#include "internal/log_format.h"
#include "internal/options.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <ctime>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

/// Logs name a program's data, so they are private.
constexpr mode_t FolderMode = 0700;

static Expected<std::string> makeNewFolder() {
  if (std::error_code Failed = sys::fs::create_directories(RunsFolder))
    return fileError(RunsFolder, Failed.message() + "; name a folder with -o");
  char Stamp[32];
  time_t Now = time(nullptr);
  strftime(Stamp, sizeof(Stamp), "%Y%m%d-%H%M%S", localtime(&Now));
  for (unsigned Attempt = 1;; ++Attempt) {
    std::string Path = (RunsFolder + "/" + Stamp).str();
    if (Attempt > 1)
      Path += "-" + std::to_string(Attempt);
    if (!mkdir(Path.c_str(), FolderMode))
      return Path;
    if (errno != EEXIST)
      return fileError(Path, sys::StrError() + "; name a folder with -o");
  }
}

Error RunFolder::lock() const {
  int Folder = open(Absolute.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (Folder < 0 || access(Absolute.c_str(), W_OK))
    return fileError(Shown, sys::StrError());
  // Where a file system has no locks, the logs are still looked for.
  if (flock(Folder, (Rank ? LOCK_SH : LOCK_EX) | LOCK_NB) &&
      errno == EWOULDBLOCK)
    return fileError(Shown, "another run is using it; name another folder");
  if (hasLogs())
    return fileError(Shown, "it holds the logs of an earlier run; remove them "
                            "or name another folder");
  return Error::success();
}

Expected<RunFolder> RunFolder::claim(StringRef Named) {
  RunFolder Claimed;
  if (int Rank = launcherRank(); Rank >= 0)
    Claimed.Rank = Rank;
  Claimed.Shown = Named.str();
  Claimed.Made = Named.empty();
  if (Named.empty()) {
    if (Error Failed = makeNewFolder().moveInto(Claimed.Shown))
      return std::move(Failed);
  } else if (std::error_code Failed = sys::fs::create_directories(
                 Named, /*IgnoreExisting=*/true, sys::fs::perms(FolderMode))) {
    return fileError(Named, Failed.message());
  }
  SmallString<256> Full;
  if (std::error_code Failed = sys::fs::real_path(Claimed.Shown, Full))
    return fileError(Claimed.Shown, Failed.message());
  Claimed.Absolute = Full.str();
  if (Error Failed = Claimed.lock())
    return std::move(Failed);
  return Claimed;
}

bool RunFolder::hasLogs() const {
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry(Absolute, Failed), End;
       !Failed && Entry != End; Entry.increment(Failed)) {
    StringRef Name = sys::path::filename(Entry->path());
    bool OfOtherRank = Rank && Name.contains(".rank") &&
                       !Name.contains(".rank" + std::to_string(*Rank) + ".");
    if (Name.contains(format::FileExtension) && !OfOtherRank)
      return true;
  }
  return false;
}

void RunFolder::markLatest() const {
  // A relative link still holds when the whole folder is moved.
  std::string Target = Made ? sys::path::filename(Shown).str() : Absolute;
  std::string Fresh = (LatestRun + "." + Twine(getpid())).str();
  if (!sys::fs::create_directories(RunsFolder) &&
      !symlink(Target.c_str(), Fresh.c_str()) &&
      rename(Fresh.c_str(), LatestRun.data()))
    unlink(Fresh.c_str());
}

void RunFolder::abandon() const {
  if (Made)
    rmdir(Absolute.c_str());
}

// tasktrail snapshot: copies logs that may be being written.

#include "reader/native/Snapshot.h"
#include "cli/LogFiles.h"
#include "cli/LogSession.h"
#include "cli/OutputFile.h"
#include "cli/SelectionFlags.h"
#include "internal/log_format.h"
#include "support/Excess.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

static Expected<std::vector<std::string>> findSources(StringRef Path) {
  if (sys::fs::is_directory(Path)) {
    auto Paths = listLogFiles(Path, /*FollowLinks=*/true);
    if (Paths && Paths->empty())
      return fileError(Path, "the folder holds no tasktrail log");
    return Paths;
  }
  Expected<bool> IsLog = isLogFile(Path);
  if (!IsLog)
    return IsLog.takeError();
  if (!*IsLog)
    return fileError(Path, "not the file of a tasktrail log");
  return std::vector{Path.str()};
}

/// Drops the logs that ended before the last Ns of them all, and returns when
/// that stretch begins.
static Expected<uint64_t> keepRecent(std::vector<std::string> &Paths,
                                     uint64_t Ns) {
  StringMap<uint64_t> Ends;
  uint64_t Latest = 0;
  for (const std::string &Path : Paths) {
    Expected<std::unique_ptr<Input>> Opened = Input::open(Path);
    if (!Opened)
      return Opened.takeError();
    if (Error Failed = native::endOfLog(**Opened).moveInto(Ends[Path]))
      return std::move(Failed);
    Latest = std::max(Latest, Ends[Path]);
  }
  uint64_t Since = excess(Latest, Ns);
  erase_if(Paths, [&](const std::string &Path) { return Ends[Path] < Since; });
  return Since;
}

/// The copy of a compressed log is not compressed.
static std::string targetOf(StringRef Source, StringRef Folder) {
  StringRef Name = sys::path::filename(Source);
  return (Folder + "/" + Name.take_front(Name.rfind(format::FileExtension)) +
          format::FileExtension)
      .str();
}

static Error copyLog(StringRef Source, StringRef Target,
                     std::optional<uint64_t> Since) {
  Expected<std::unique_ptr<Input>> Opened = Input::open(Source);
  if (!Opened)
    return Opened.takeError();
  return writeWhole(
      Target, sys::path::parent_path(Target) + "/.snapshot-%%%%%%",
      sys::fs::owner_read | sys::fs::owner_write, [&](raw_ostream &Out) {
        return native::writeSnapshot(**Opened, Since, Out);
      });
}

/// A run's folder is not marked, since its own logs must still be pruned.
static Error prepareFolder(StringRef Folder) {
  if (std::error_code Failed = sys::fs::create_directories(
          Folder, /*IgnoreExisting=*/true, sys::fs::owner_all))
    return fileError(Folder, Failed.message());
  auto Logs = expectedToOptional(listLogFiles(Folder, /*FollowLinks=*/false));
  if (!Logs || !Logs->empty())
    return Error::success();
  std::string Marker = (Folder + "/" + SnapshotMarker).str();
  int File = -1;
  if (std::error_code Failed = sys::fs::openFileForWrite(
          Marker, File, sys::fs::CD_CreateNew, sys::fs::OF_None,
          sys::fs::owner_read | sys::fs::owner_write))
    return Failed == std::errc::file_exists
               ? Error::success()
               : fileError(Folder, Failed.message());
  close(File);
  return Error::success();
}

static Expected<int> snapshot(const Arguments &Given) {
  StringRef Folder = Given.value("dir").value_or("");
  if (Folder.empty())
    return usageError("-o is missing; name a folder for the copy");
  Expected<std::optional<uint64_t>> LastNs = duration(Given, "last");
  if (!LastNs)
    return LastNs.takeError();
  auto Sources =
      findSources(Given.Operands.empty() ? LatestRun : Given.Operands[0]);
  if (!Sources)
    return Sources.takeError();
  std::optional<uint64_t> Since;
  if (*LastNs)
    if (Error Failed = keepRecent(*Sources, **LastNs).moveInto(Since))
      return std::move(Failed);
  for (const std::string &Source : *Sources)
    if (std::string Target = targetOf(Source, Folder); sys::fs::exists(Target))
      return fileError(Target, "it exists already; name another folder");

  if (Error Failed = prepareFolder(Folder))
    return std::move(Failed);
  for (const std::string &Source : *Sources)
    if (Error Failed = copyLog(Source, targetOf(Source, Folder), Since))
      return std::move(Failed);
  return ExitDone;
}

static const Registered<Command>
    Entry({"snapshot",
           "[LOG]",
           "Copy a log, even while it is being written",
           "tasktrail snapshot /var/log/engine -o incident --last=5m",
           {{"dir", "DIR", "The folder for the copy", 'o'},
            {"last", "DURATION", "Only this much of the run's end"}},
           snapshot});

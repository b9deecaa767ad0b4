// tasktrail prune: deletes the oldest logs that nothing writes to any more.

#include "analysis/Display.h"
#include "cli/Command.h"
#include "cli/LogFiles.h"
#include "internal/log_format.h"
#include "internal/typed_text.h"
#include "reader/Input.h"
#include "support/Text.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

namespace {
struct StoredLog {
  sys::TimePoint<> Written;
  std::string Path;
  uint64_t Size;
};
} // namespace

/// A process id means nothing in another container. But the kernel grants a
/// lease only on a file that nobody has open or mapped for writing.
static bool hasNoWriter(const std::string &Path) {
  // This would be sent if someone opened the file during the lease.
  signal(SIGIO, SIG_IGN);
  int File = open(Path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
  bool Leased = File >= 0 && !fcntl(File, F_SETLEASE, F_RDLCK);
  if (File >= 0)
    close(File);
  return Leased;
}

/// For a file system that has no leases.
static bool saysItEnded(StringRef Path) {
  format::FileHeader Header = {};
  if (auto Opened = expectedToOptional(Input::open(Path)))
    (*Opened)->read(0, reinterpret_cast<char *>(&Header), sizeof(Header));
  return Header.Flags & (format::HeaderEnded | format::HeaderSnapshot) ||
         (Header.Version >= 2 && Header.DeathUnixNs);
}

/// The folders that `run` and `attach` name themselves. A snapshot's folder may
/// be named by its time too.
static std::vector<std::string> runFoldersIn(StringRef Folder) {
  Regex Named("^([0-9]{8}-[0-9]{6}|job-[0-9a-f]{12})(-[0-9]+)?$");
  std::vector<std::string> Found;
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry(Folder, Failed), End;
       !Failed && Entry != End; Entry.increment(Failed))
    if (Named.match(sys::path::filename(Entry->path())) &&
        sys::fs::get_file_type(Entry->path(), /*Follow=*/false) ==
            sys::fs::file_type::directory_file &&
        !sys::fs::exists(Entry->path() + "/" + SnapshotMarker))
      Found.push_back(Entry->path());
  return Found;
}

static Expected<std::vector<StoredLog>> oldestFirst(StringRef Top) {
  std::vector<std::string> Folders = runFoldersIn(Top);
  Folders.push_back(Top.str());
  std::vector<StoredLog> Logs;
  for (const std::string &Folder : Folders) {
    auto Paths = listLogFiles(Folder, /*FollowLinks=*/false);
    if (!Paths)
      return Paths.takeError();
    for (const std::string &Path : *Paths)
      if (sys::fs::file_status Facts; !sys::fs::status(Path, Facts))
        Logs.push_back(
            {Facts.getLastModificationTime(), Path, Facts.getSize()});
  }
  llvm::sort(Logs, [](const StoredLog &A, const StoredLog &B) {
    return std::tie(A.Written, A.Path) < std::tie(B.Written, B.Path);
  });
  return Logs;
}

static Expected<int> prune(const Arguments &Given) {
  std::optional<StringRef> Keep = Given.value("keep");
  uint64_t Allowed = 0;
  if (!Keep)
    return usageError("--keep is missing; give a size, as in --keep=10G");
  if (!typed::Quantity(*Keep).toBytes(Allowed))
    return usageError("--keep=" + *Keep +
                      ": expected a size, as in 512K, 64M or 1.5G");
  Expected<std::vector<StoredLog>> Logs = oldestFirst(Given.Operands[0]);
  if (!Logs)
    return Logs.takeError();
  uint64_t Total = 0;
  for (const StoredLog &Each : *Logs)
    Total += Each.Size;
  for (const StoredLog &Each : *Logs) {
    if (Total <= Allowed)
      break;
    if (!hasNoWriter(Each.Path) && !saysItEnded(Each.Path))
      continue;
    if (!Given.has("dry-run") && unlink(Each.Path.c_str()) && errno != ENOENT)
      return fileError(Each.Path, sys::StrError());
    outs() << terminalSafe(Each.Path) << "\n";
    Total -= Each.Size;
  }
  if (Total > Allowed)
    tell("note: logs that may still be written take " +
         displayCount(int64_t(Total)) + " bytes, which is more than --keep");
  return ExitDone;
}

static const Registered<Command>
    Entry({"prune",
           "DIR",
           "Delete the oldest logs of ended processes, and name each",
           "tasktrail prune /var/log/engine --keep=10G",
           {{"keep", "SIZE", "How much all the logs there may take"},
            {"dry-run", "", "Only name them"}},
           prune});

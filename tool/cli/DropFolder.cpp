// The inherited descriptor carries a shared lock, which lasts for as long as
// any process has a copy. That is how the folder is known to be in use.

#include "cli/DropFolder.h"
#include "internal/log_folder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <cstdio>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

/// Above those that the program would have got, and below the runtime's own.
constexpr int LowestDescriptor = 768;

static int openFolder(int In, const std::string &Path) {
  return openat(In, Path.c_str(),
                O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/// Fails unless the outer folder is root's alone, whoever owns the logs'
/// folder.
static int openInner(const std::string &Outer) {
  int Guard = openFolder(AT_FDCWD, Outer), Folder = -1;
  struct stat Status = {};
  if (!fstat(Guard, &Status) && !Status.st_uid && !(Status.st_mode & 077)) {
    std::string Name = sys::path::filename(DropFolderPath).str();
    mkdirat(Guard, Name.c_str(), 0700);
    Folder = openFolder(Guard, Name);
  }
  close(Guard);
  return Folder;
}

DropFolder::DropFolder(std::string Folder)
    : Logs(std::move(Folder)),
      Outer(sys::path::parent_path(Logs + "/" + DropFolderPath)) {
  unsetenv(DropFolderVariable);
  if (geteuid())
    return;
  mkdir(Outer.c_str(), 0700);
  int Opened = openInner(Outer);
  struct stat Status = {};
  if (!fchmod(Opened, 01733) && !fstat(Opened, &Status) &&
      !flock(Opened, LOCK_SH))
    Inherited = fcntl(Opened, F_DUPFD, LowestDescriptor);
  close(Opened);
  if (Inherited >= 0)
    setenv(DropFolderVariable,
           (Twine(Inherited) + ":" + Twine(Status.st_ino)).str().c_str(),
           /*replace=*/1);
}

void DropFolder::collect() {
  if (geteuid())
    return;
  close(Inherited);
  int Folder = openInner(Outer);
  if (Folder < 0 || (flock(Folder, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK))
    return;
  // From here on no worker can swap a file for a link.
  fchmod(Folder, 0700);
  std::string Inner = Logs + "/" + DropFolderPath;
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry(Inner, Failed), End;
       !Failed && Entry != End; Entry.increment(Failed)) {
    std::string Name = sys::path::filename(Entry->path()).str();
    struct stat Status = {};
    if (fstatat(Folder, Name.c_str(), &Status, AT_SYMLINK_NOFOLLOW) ||
        !S_ISREG(Status.st_mode) || Status.st_nlink != 1 ||
        fchownat(Folder, Name.c_str(), 0, getegid(), AT_SYMLINK_NOFOLLOW))
      continue;
    // A process that ran as root before an exec has a log of this name already.
    StringRef Extension = sys::path::extension(Name);
    std::string Stem = Logs + "/" + sys::path::stem(Name).str();
    std::string Target = Stem + Extension.str();
    for (unsigned Attempt = 2; sys::fs::exists(Target); ++Attempt)
      Target = (Stem + "-" + Twine(Attempt) + Extension).str();
    renameat(Folder, Name.c_str(), AT_FDCWD, Target.c_str());
  }
  rmdir(Inner.c_str());
  rmdir(Outer.c_str());
}

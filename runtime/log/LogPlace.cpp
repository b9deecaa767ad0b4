// A process sets its title by writing over its arguments and its environment.
// So what is needed of those is read once, and forks go on using it.

#include "log/LogPlace.h"
#include "base/Listeners.h"
#include "base/System.h"
#include "internal/log_folder.h"
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

namespace tasktrail::rt {

static char ProgramName[129] TASKTRAIL_GUARDED;
static uint64_t DropDescriptor TASKTRAIL_GUARDED, DropInode TASKTRAIL_GUARDED;

static void findProgramName() TASKTRAIL_NEEDS_LOCK {
  KeepErrno Keep;
  // The kernel keeps this copy of the path past the end of the environment.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto *Path = reinterpret_cast<const char *>(getauxval(AT_EXECFN));
  static char Target[PATH_MAX];
  // As after fexecve, or an exec of /proc/self/exe.
  if (!Path || !strncmp(Path, "/proc/", 6) || !strncmp(Path, "/dev/fd/", 8)) {
    sys(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", Target, sizeof(Target) - 1);
    Path = Target;
  }
  if (const char *Slash = strrchr(Path, '/'))
    Path = Slash + 1;
  // A name that starts with a dot would hide the log.
  Path += strspn(Path, ".");
  snprintf(ProgramName, sizeof(ProgramName), "%s", *Path ? Path : "program");
}

static void findLogPlace() TASKTRAIL_NEEDS_LOCK {
  if (*ProgramName)
    return;
  findProgramName();
  if (const char *Variable = secure_getenv(DropFolderVariable)) {
    std::string_view Numbers = Variable;
    typed::parseNumber(typed::takeUntil(Numbers, ':'), DropDescriptor);
    typed::parseNumber(Numbers, DropInode);
  }
}
TASKTRAIL_LISTEN(LogBegun, findLogPlace);

const char *programName() { return ProgramName; }

int dropFolder() {
  // The program may have closed it, and used the number again.
  int Folder = static_cast<int>(DropDescriptor);
  return DropInode && FileIdentity::of(Folder).Inode == DropInode ? Folder : -1;
}

} // namespace tasktrail::rt

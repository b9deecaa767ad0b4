// Goes through libc's syscall(), whose failures set errno and so are undone.

#include "base/System.h"
#include <fcntl.h>
#include <linux/membarrier.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

namespace tasktrail::rt {

long systemCall(long Number, long A, long B, long C, long D, long E) {
  KeepErrno Keep;
  long Result = 0;
  do
    Result = syscall(Number, A, B, C, D, E, 0L);
  while (Result == -1 && errno == EINTR);
  return Result == -1 ? -errno : Result;
}

FileIdentity FileIdentity::of(int Descriptor) {
  struct stat Status;
  if (sys(SYS_fstat, Descriptor, &Status) < 0)
    return {};
  return {Status.st_dev, Status.st_ino};
}

FileIdentity FileIdentity::at(const char *Path) {
  struct stat Status;
  if (sys(SYS_newfstatat, AT_FDCWD, Path, &Status, 0) < 0)
    return {};
  return {Status.st_dev, Status.st_ino};
}

bool FileIdentity::isOpenAs(int Descriptor) const {
  FileIdentity Actual = of(Descriptor);
  return Inode && Actual.Inode == Inode && Actual.Device == Device;
}

void fenceAllThreads() {
  // Registering again costs nothing.
  if (!sys(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED) &&
      !sys(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED))
    return;
  // A processor holds a store back for far less than this.
  timespec Moment = {0, 50000};
  sys(SYS_nanosleep, &Moment, &Moment);
}

} // namespace tasktrail::rt

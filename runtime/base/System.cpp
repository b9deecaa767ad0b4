// Goes through libc's syscall(), whose failures set errno and so are undone.

#include "base/System.h"
#include <fcntl.h>
#include <sys/stat.h>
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

} // namespace tasktrail::rt

// Makes its own system calls, so that none is a cancellation point.

#include "log/LogFile.h"
#include "internal/log_folder.h"
#include "internal/log_format.h"
#include "log/LogPlace.h"
#include "log/Truncation.h"
#include <algorithm>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tasktrail::rt {

static uint64_t softLimit(int Resource) {
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  sys(SYS_prlimit64, 0, Resource, nullptr, &Limit);
  return Limit.rlim_cur;
}

void LogFile::chooseFolder(std::string_view Folder) {
  size_t Length = 0;
  if (Folder[0] != '/' && sys(SYS_getcwd, Path, sizeof(Path)) > 0) {
    Length = strlen(Path);
    Path[Length++] = '/';
  }
  Length += snprintf(Path + Length, sizeof(Path) - Length, "%.*s",
                     static_cast<int>(Folder.size()), Folder.data());
  FolderLength = Length + NAME_MAX + 1 < sizeof(Path) ? Length : 0;
}

/// Opens at a high number, which leaves the program the ones it would have got.
long LogFile::open(int Flags) {
  long Low = sys(SYS_openat, Base, name(),
                 Flags | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (Low < 0)
    return Low;
  uint64_t Floor = std::min<uint64_t>(softLimit(RLIMIT_NOFILE), 1024) * 7 / 8;
  long High = sys(SYS_fcntl, Low, F_DUPFD_CLOEXEC, Floor);
  if (High < 0)
    High = sys(SYS_fcntl, Low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  sys(SYS_close, Low);
  return High;
}

/// Makes each missing folder of Path, and returns the first real failure.
static long makeFolders(char *Path) {
  for (char *End = Path + 1;; ++End) {
    if (*End && *End != '/')
      continue;
    char Separator = *End;
    *End = '\0';
    long Result = sys(SYS_faccessat, AT_FDCWD, Path, F_OK);
    if (Result == -ENOENT)
      Result = sys(SYS_mkdirat, AT_FDCWD, Path, 0700);
    *End = Separator;
    if (Result < 0 && Result != -EEXIST)
      return Result;
    if (!Separator)
      return 0;
  }
}

long LogFile::createAt(int Folder, char *StemEnd) {
  Base = Folder;
  // Process ids repeat: after exec, over time, and between machines.
  Descriptor = -EEXIST;
  for (int Attempt = 1; Descriptor == -EEXIST; ++Attempt) {
    char *End = StemEnd;
    if (Attempt > 1)
      End += snprintf(End, Path + sizeof(Path) - End, "-%d", Attempt);
    snprintf(End, Path + sizeof(Path) - End, "%s", format::FileExtension);
    Descriptor = open(O_CREAT | O_EXCL);
  }
  if (Descriptor < 0)
    return Descriptor;
  Identity = FileIdentity::of(static_cast<int>(Descriptor));
  return 0;
}

long LogFile::create(int32_t Rank) {
  if (!FolderLength)
    return -ENAMETOOLONG;
  char *End = Path + FolderLength;
  *End = '\0';
  long NoFolder = makeFolders(Path);
  auto Append = [&](const char *Format, auto... Arguments) {
    End += snprintf(End, Path + sizeof(Path) - End, Format, Arguments...);
  };
  Append("/%s", programName());
  if (Rank >= 0)
    Append(".rank%d", Rank);
  Append(".%d", getpid());
  long Error = createAt(AT_FDCWD, End);
  if (int Drop = Error ? dropFolder() : -1; Drop >= 0)
    return createAt(Drop, End);
  return Error && NoFolder ? NoFolder : Error;
}

bool LogFile::giveUp(long Error) {
  if (!FolderLength)
    return false;
  char *Extension = strrchr(Path, '.');
  size_t Room = Path + sizeof(Path) - Extension;
  bool Made = Identity.Inode;
  static char Note[PATH_MAX];
  snprintf(Extension, Room, "%s%ld", LostLogExtension, -Error);
  snprintf(Note, sizeof(Note), "%s", name());
  snprintf(Extension, Room, "%s", format::FileExtension);
  // Unlike open, these need no descriptor, which may be what is lacking.
  long Result = Made ? sys(SYS_renameat2, Base, name(), Base, Note, 0)
                     : sys(SYS_mknodat, Base, Note, S_IFREG | 0600, 0);
  forget();
  if (!Made)
    Path[FolderLength] = '\0';
  return Result == 0;
}

void LogFile::forget() {
  if (Identity.isOpenAs(static_cast<int>(Descriptor)))
    sys(SYS_close, Descriptor);
  forgetMappings();
  Identity = {};
  Size = 0;
}

void LogFile::reopen() {
  Descriptor = open(0);
  if (Descriptor >= 0 && !Identity.isOpenAs(static_cast<int>(Descriptor))) {
    sys(SYS_close, Descriptor);
    Descriptor = -ESTALE;
  }
}

long LogFile::descriptor() {
  if (!Identity.isOpenAs(static_cast<int>(Descriptor)))
    reopen();
  // Growing a truncated file would hide the cut behind a hole.
  if (Descriptor >= 0 && !isLogTruncated() &&
      static_cast<uint64_t>(sys(SYS_lseek, Descriptor, 0, SEEK_END)) < Size)
    abandonTruncatedLog();
  return isLogTruncated() ? Truncated : Descriptor;
}

long LogFile::write(iovec *Parts, int Count) {
  // A write that starts at the limit raises SIGXFSZ; one that crosses it stops.
  uint64_t Limit = softLimit(RLIMIT_FSIZE);
  while (Count) {
    if (Size >= Limit)
      return -EFBIG;
    long Written = sys(SYS_pwritev, Descriptor, Parts, Count, Size, 0);
    if (Written <= 0)
      return Written ? Written : -ENOSPC;
    Size += Written;
    for (; Count && size_t(Written) >= Parts->iov_len; --Count)
      Written -= static_cast<long>(Parts++->iov_len);
    if (Count)
      *Parts = {static_cast<char *>(Parts->iov_base) + Written,
                Parts->iov_len - Written};
  }
  return 0;
}

long LogFile::growTo(uint64_t NewSize) {
  long Result = sys(SYS_fallocate, Descriptor, 0, Size, NewSize - Size);
  if (Result == 0)
    Size = NewSize;
  if (Result != -EOPNOTSUPP && Result != -ENOSYS)
    return Result;
  static char Zeros[64 << 10];
  while (Size < NewSize) {
    iovec Part = {Zeros, std::min<uint64_t>(sizeof(Zeros), NewSize - Size)};
    if (long Failure = write(&Part, 1))
      return Failure;
  }
  return 0;
}

long LogFile::reserve(uint64_t Needed, uint64_t Wanted) {
  guardThread();
  if (isLogTruncated())
    return Truncated;
  if (Needed <= Size)
    return 0;
  uint64_t Limit = softLimit(RLIMIT_FSIZE);
  if (Needed > Limit)
    return -EFBIG;
  if (long Open = descriptor(); Open < 0)
    return Open;
  if (Wanted > Needed && growTo(std::min(Wanted, Limit)) == 0)
    return 0;
  return Needed <= Size ? 0 : growTo(Needed);
}

void LogFile::trim(uint64_t NewSize) {
  if (NewSize < Size && descriptor() >= 0 &&
      sys(SYS_ftruncate, Descriptor, NewSize) == 0)
    Size = NewSize;
}

long LogFile::map(void *Address, uint64_t Offset, uint64_t Length) {
  if (long Open = descriptor(); Open < 0)
    return Open;
  KeepErrno Keep;
  void *Result =
      mmap(Address, Length, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
           static_cast<int>(Descriptor), static_cast<off_t>(Offset));
  if (Result == MAP_FAILED)
    return -errno;
  guardMapping(Address, Length);
  guardThread();
  return 0;
}

} // namespace tasktrail::rt

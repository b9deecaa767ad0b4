// The kernel's boot id tells hosts apart, and restarts of one host.

#include "log/Identity.h"
#include "base/Clock.h"
#include "base/Lines.h"
#include "base/Loss.h"
#include "base/Settings.h"
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

namespace tasktrail::rt {

/// 0 if it cannot be read.
static uint64_t hashOfBootId() {
  long File = sys(SYS_openat, AT_FDCWD, "/proc/sys/kernel/random/boot_id",
                  O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return 0;
  char Id[40];
  long Size = sys(SYS_read, File, Id, sizeof(Id));
  sys(SYS_close, File);
  return Size > 0 ? hashBytes(Id, Size) : 0;
}

static uint64_t Boot TASKTRAIL_GUARDED;

/// The process id and the time of the fork, neither of which exec changes.
static uint64_t processId() TASKTRAIL_NEEDS_LOCK {
  const char *At = findLine("/proc/self/stat", [](const char *Line, uintptr_t) {
    return strchr(Line, ')') != nullptr;
  });
  // The start time is the 20th field after the name, which may hold anything.
  At = At ? strrchr(At, ')') : nullptr;
  for (int Field = 0; At && Field != 20; ++Field)
    At = strchr(At + 1, ' ');
  // The log of a second copy of the runtime continues no other.
  if (!At || LossCounts[static_cast<size_t>(Loss::SecondRuntime)])
    return 0;
  // Containers that start together have the same process ids.
  return mixHash(mixHash(Boot, getpid()),
                 mixHash(hashBytes(At, strcspn(At + 1, " ") + 1),
                         FileIdentity::at("/proc/self/ns/pid").Inode));
}

format::LogIdentity bindToProcess(format::LogIdentity Log) {
  FileIdentity Program = FileIdentity::at("/proc/self/exe");
  Log.ProcessId = processId();
  Log.ProgramId =
      Program.Inode ? mixHash(mixHash(Program.Device, 0), Program.Inode) : 0;
  Log.Checksum = format::crc32c(&Log, offsetof(format::LogIdentity, Checksum));
  return Log;
}

format::LogIdentity identifyNewLog(bool Forked) {
  uint64_t &LatestId = Process.LogId;
  if (!LatestId)
    Boot = hashOfBootId();
  format::LogIdentity Made = {};
  Made.ParentId = Forked ? LatestId : 0;
  Made.Id = mixHash(mixHash(Boot, getpid()), readTicks());
  Made.Id = LatestId = mixHash(Made.Id, readNanoseconds(CLOCK_REALTIME)) | 1;
  Made.ClockId = TicksAreCycles ? Boot : 0;
  return bindToProcess(Made);
}

} // namespace tasktrail::rt

// The kernel's boot id tells hosts apart, and restarts of one host.

#include "log/Identity.h"
#include "base/Clock.h"
#include <fcntl.h>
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

format::LogIdentity identifyNewLog() {
  static uint64_t Boot;
  static uint64_t LatestId;
  if (!LatestId)
    Boot = hashOfBootId();
  format::LogIdentity Made = {};
  Made.ParentId = LatestId;
  Made.Id = mixHash(mixHash(Boot, getpid()), readTicks());
  Made.Id = LatestId = mixHash(Made.Id, readNanoseconds(CLOCK_REALTIME)) | 1;
  Made.ClockId = TicksAreCycles ? Boot : 0;
  Made.Checksum =
      format::crc32c(&Made, offsetof(format::LogIdentity, Checksum));
  return Made;
}

} // namespace tasktrail::rt

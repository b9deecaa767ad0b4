// A store to a mapped page that is past the end of its file raises SIGBUS. The
// handler maps anonymous memory over the whole log, and the store is retried.
// Threads finish their chunks in that memory, and get no new ones.
//
// So the log's bytes may turn to zeros at any instruction, and the writer takes
// no address or size from them.
//
// The kernel kills a thread that faults with SIGBUS blocked, and pools often
// block every signal. So a thread unblocks it when it gets a lane or a chunk.

#include "log/Truncation.h"
#include "base/Assert.h"
#include "base/Listeners.h"
#include "base/Message.h"
#include "base/Settings.h"
#include "base/Signals.h"
#include "base/System.h"
#include <algorithm>
#include <sys/mman.h>
#include <unistd.h>

namespace tasktrail::rt {

namespace {
struct GuardedPages {
  char *Start;
  size_t Size;
};
} // namespace

/// More than a log has segments. The handler reads these without the Lock.
static GuardedPages Guarded[64];
static std::atomic<size_t> GuardedCount;
static std::atomic<bool> LogTruncated;

bool isLogTruncated() { return LogTruncated; }

/// Pages that another thread has replaced already are replaced again, so that
/// this thread cannot fault on them once it returns.
static bool replaceGuardedPages() {
  KeepErrno Keep;
  return std::all_of(Guarded, Guarded + GuardedCount, [](GuardedPages Pages) {
    return syscall(SYS_mmap, Pages.Start, Pages.Size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1L,
                   0L) != -1;
  });
}

static void reportTruncation() {
  if (!LogTruncated.exchange(true))
    warnVerbatim("tasktrail: the log was truncated while it was being written; "
                 "recording stops, and the program carries on\n");
}

void abandonTruncatedLog() {
  reportTruncation();
  replaceGuardedPages();
}

static void onBusError(int /*Number*/, siginfo_t *Info, void *Context) {
  auto Address = reinterpret_cast<uintptr_t>(Info->si_addr);
  if (Info->si_code == BUS_ADRERR &&
      std::any_of(Guarded, Guarded + GuardedCount, [&](GuardedPages Pages) {
        return Address - reinterpret_cast<uintptr_t>(Pages.Start) < Pages.Size;
      })) {
    reportTruncation();
    if (replaceGuardedPages())
      return;
  }
  passOnSignal(*Info, Context);
}

void guardThread() {
  if (Process.Logging && isBlocked(SIGBUS) && isHandledBy(SIGBUS, onBusError))
    borrowSignal(SIGBUS);
}
TASKTRAIL_LISTEN(LaneSummoned, guardThread);

/// Also while the log is buffered, as threads take their lanes then.
static void claimBusErrors() { claimSignal(SIGBUS, onBusError); }
TASKTRAIL_LISTEN(LogBegun, claimBusErrors);

void guardMapping(void *Start, size_t Size) {
  TASKTRAIL_ASSERT(GuardedCount != std::size(Guarded));
  // A daemon may have reset every handler since the log began.
  claimBusErrors();
  Guarded[GuardedCount] = {static_cast<char *>(Start), Size};
  ++GuardedCount;
}

void forgetMappings() {
  GuardedCount = 0;
  LogTruncated = false;
}

} // namespace tasktrail::rt

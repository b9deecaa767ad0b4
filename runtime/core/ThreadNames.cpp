// Logs the names that the program gives its threads.
//
// Nothing tells the runtime of a new name. So it looks whenever a thread opens
// a chunk or ends, and at all threads as the process exits.

#include "base/Clock.h"
#include "base/Gate.h"
#include "base/Lines.h"
#include "base/Listeners.h"
#include "core/LanePool.h"
#include "log/Catalog.h"
#include "log/Log.h"
#include "log/LogPlace.h"
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

namespace tasktrail::rt {

/// The kernel's limit, without the NUL.
constexpr size_t LongestThreadName = 15;
/// Definitions are never overwritten, so endless threads must not fill the log.
constexpr unsigned MostThreadNames = 4096;

static unsigned NamesLogged TASKTRAIL_GUARDED;

static void forgetNames() TASKTRAIL_NEEDS_LOCK { NamesLogged = 0; }
TASKTRAIL_LISTEN(LogDropped, forgetNames);

static void logThreadName(Lane &L, const char *Name) TASKTRAIL_NEEDS_LOCK {
  Text Given = Text::ofCString(Name);
  uint64_t Hash = mixHash(Given.hash(), L.ThreadId);
  if (std::exchange(L.NameHash, Hash) == Hash ||
      NamesLogged >=
          std::min<uint64_t>(MostThreadNames, Process.Given.MaxSize >> 10) ||
      !strncmp(Name, programName(), LongestThreadName))
    return;
  ++NamesLogged;
  catalogStream(record::ThreadName::Tag)
      .write(record::ThreadName{readTicks(), static_cast<uint32_t>(L.ThreadId),
                                Given});
}

static void logOwnName() {
  char Name[LongestThreadName + 1];
  if (!isLogOpen() || sys(SYS_prctl, PR_GET_NAME, Name) < 0)
    return;
  Lock Guard;
  logThreadName(*ThisThread.Current, Name);
}
TASKTRAIL_LISTEN(LaneRefilled, logOwnName);

static void logLastName() { logOwnName(); }
TASKTRAIL_LISTEN(ThreadEnding, logLastName);

static void logAllNames() TASKTRAIL_NEEDS_LOCK {
  for (Lane *L = firstLane(); L; L = L->NextOfAll) {
    char Path[48];
    snprintf(Path, sizeof(Path), "/proc/self/task/%d/comm",
             static_cast<int>(L->ThreadId));
    if (const char *Name =
            findLine(Path, [](const char *, uintptr_t) { return true; }))
      logThreadName(*L, Name);
  }
  // Listeners run in no order, so the catalog may have been sealed already.
  catalogStream(record::ThreadName::Tag).seal();
}
TASKTRAIL_LISTEN(Exiting, logAllNames);

} // namespace tasktrail::rt

// Logs which known compilers are loaded, so that the reader can say when their
// compiles are not seen. It looks as the log begins, and again at exit for what
// dlopen has added. The kernel's list is used because the loader's needs a lock
// that a thread in a constructor may hold while it waits for ours.

#include "base/Lines.h"
#include "base/Listeners.h"
#include "base/Lock.h"
#include "internal/compilers.h"
#include "log/Stream.h"
#include <string.h>

namespace tasktrail::rt {

/// A bit for each of KnownCompilers that the log has.
static uint32_t LoggedCompilers;

// These two take a line of /proc/self/maps, and ask for the next.

static bool noteIfCompiler(const char *Line, uintptr_t /*Unused*/) {
  const char *Path = strchr(Line, '/');
  if (const KnownCompiler *Known = Path ? compilerAt(Path) : nullptr)
    LoggedCompilers |= 1U << (Known - KnownCompilers);
  return false;
}

static bool logIfCode(const char *Line, uintptr_t Into) {
  const char *Path = strchr(Line, '/');
  // The permissions follow the addresses, as in "r-xp".
  if (Path && strchr(Line, ' ')[3] == 'x')
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    reinterpret_cast<Stream *>(Into)->write(
        record::Module{0, Text::ofCString(Path), Text::of("", 0)});
  return false;
}

/// The other libraries are logged too, since any may have a site for the
/// compiler that this process never reaches.
static void logNewCompilers() TASKTRAIL_NEEDS_LOCK {
  uint32_t Before = LoggedCompilers;
  findLine("/proc/self/maps", noteIfCompiler);
  if (LoggedCompilers == Before)
    return;
  Stream Own(format::ChunkKind::Catalog, /*Essential=*/true);
  findLine("/proc/self/maps", logIfCode, reinterpret_cast<uintptr_t>(&Own));
  Own.seal();
}
TASKTRAIL_LISTEN(Exiting, logNewCompilers);

static void logCompilers() TASKTRAIL_NEEDS_LOCK {
  LoggedCompilers = 0;
  logNewCompilers();
}
TASKTRAIL_LISTEN(LogBegun, logCompilers);

} // namespace tasktrail::rt

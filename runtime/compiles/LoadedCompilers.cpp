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

/// Takes a line of /proc/self/maps, and asks for the next.
static bool logIfCompiler(const char *Line, uintptr_t /*Unused*/) {
  Text Path = Text::ofCString(strchr(Line, '/'));
  const KnownCompiler *Known = Path.Size ? compilerAt(Path.view()) : nullptr;
  uint32_t Bit = Known ? 1U << (Known - KnownCompilers) : 0;
  if (Bit & ~LoggedCompilers) {
    LoggedCompilers |= Bit;
    Stream Own(format::ChunkKind::Catalog, /*Essential=*/true);
    Own.write(record::Module{0, Path, Text::of("", 0)});
    Own.seal();
  }
  return false;
}

static void logNewCompilers() TASKTRAIL_NEEDS_LOCK {
  findLine("/proc/self/maps", logIfCompiler);
}
TASKTRAIL_LISTEN(Exiting, logNewCompilers);

static void logCompilers() TASKTRAIL_NEEDS_LOCK {
  LoggedCompilers = 0;
  logNewCompilers();
}
TASKTRAIL_LISTEN(LogBegun, logCompilers);

} // namespace tasktrail::rt

// The buffers are static, as a hook may run on a small stack.

#include "base/Lines.h"
#include "base/System.h"
#include <algorithm>
#include <fcntl.h>
#include <limits.h>

namespace tasktrail::rt {

const char *findLine(const char *Path, bool (*Matches)(const char *, uintptr_t),
                     uintptr_t Argument) {
  static char Line[PATH_MAX + 128];
  static char Block[4096];
  KeepErrno Keep;
  long File = sys(SYS_openat, AT_FDCWD, Path, O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return nullptr;
  bool Found = false;
  size_t Length = 0;
  for (long Size = 0;
       !Found && (Size = sys(SYS_read, File, Block, sizeof(Block))) > 0;)
    for (long I = 0; I != Size && !Found; ++I) {
      Line[Length] = Block[I] == '\n' ? '\0' : Block[I];
      if (Line[Length]) {
        Length = std::min(Length + 1, sizeof(Line) - 1);
      } else {
        Found = Matches(Line, Argument);
        Length = 0;
      }
    }
  sys(SYS_close, File);
  return Found ? Line : nullptr;
}

} // namespace tasktrail::rt

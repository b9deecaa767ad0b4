// Copies share no symbol, and perhaps no loader. So the first leaves its mark
// with the kernel: a named mapping, which fork keeps and exec drops.

#include "core/Copies.h"
#include "base/Lines.h"
#include "base/Loss.h"
#include "base/Message.h"
#include "base/System.h"
#include <string.h>
#include <sys/mman.h>

namespace tasktrail::rt {

constexpr char CopyMark[] = "tasktrail-runtime";

void lookForOtherCopy() {
  if (findLine("/proc/self/maps", [](const char *Line, uintptr_t) {
        const char *Name = strstr(Line, " /memfd:");
        return Name && strstr(Name, CopyMark);
      })) {
    warn("this process has two copies of the runtime, so work that passes "
         "between them loses its job; link all its parts with the shared one");
    // The log that is about to begin takes this count.
    ++LossCounts[static_cast<size_t>(Loss::SecondRuntime)];
    return;
  }
  long Mark = sys(SYS_memfd_create, CopyMark, MFD_CLOEXEC);
  if (Mark < 0)
    return;
  KeepErrno Keep;
  (void)mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, static_cast<int>(Mark), 0);
  sys(SYS_close, Mark);
}

} // namespace tasktrail::rt

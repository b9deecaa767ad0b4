// The kernel does the addition: if the file has been emptied meanwhile, it
// gives an error where a store would raise SIGBUS.

#include "log/ParentHeader.h"
#include "base/Memory.h"
#include "base/System.h"
#include <linux/futex.h>
#include <unistd.h>
#include <utility>

namespace tasktrail::rt {

static format::FileHeader *ParentHeader TASKTRAIL_GUARDED;

void keepParentHeader(format::FileHeader *Mapped) { ParentHeader = Mapped; }

void countMissingChild() {
  if (!ParentHeader)
    return;
  KeepErrno Keep;
  uint32_t *Count = &ParentHeader->MissingChildren;
  syscall(SYS_futex, Count, FUTEX_WAKE_OP_PRIVATE, 0, 0L, Count,
          FUTEX_OP(FUTEX_OP_ADD, 1, FUTEX_OP_CMP_EQ, 0));
}

void releaseParentHeader() {
  unmapPages(std::exchange(ParentHeader, nullptr), pageSize());
}

} // namespace tasktrail::rt

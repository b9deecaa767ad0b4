// A segment is anonymous memory while the log is buffered, and the file's from
// then on.

#include "log/Mapping.h"
#include "base/Clock.h"
#include "base/Gate.h"
#include "base/Loss.h"
#include "base/Memory.h"
#include "base/Message.h"
#include <sys/mman.h>
#include <utility>

namespace tasktrail::rt {

using namespace format;

constexpr uint64_t FirstSegmentSize = 1 << 20;

MappedLog Log;

void complain(long Error) {
  if (!std::exchange(Log.Complained, true) && Error != LogFile::Truncated)
    warn("cannot write the log %s: %s; the program carries on", Log.File.path(),
         describeError(Error));
  countLoss(Loss::WriteFailed);
}

bool addSegment(uint64_t Needed) {
  uint64_t Offset =
      Log.SegmentCount ? Log.Segments[Log.SegmentCount - 1].end() : 0;
  uint64_t Size =
      roundUp(std::max({FirstSegmentSize, Offset, Needed}), LargestPageSize);
  auto *Memory = static_cast<char *>(mapPages(Size));
  if (!Memory)
    return false;
  if (isLogOpen()) {
    if (long Error = Log.File.map(Memory, Offset, Size)) {
      unmapPages(Memory, Size);
      complain(Error);
      return false;
    }
    // The kernel keeps the pages, but they stop counting as the program's.
    for (unsigned I = 0; I != Log.SegmentCount; ++I)
      advisePages(Log.Segments[I].Memory, Log.Segments[I].Size, MADV_DONTNEED);
  }
  Log.Segments[Log.SegmentCount] = {Memory, Offset, Size};
  std::atomic_signal_fence(std::memory_order_seq_cst);
  ++Log.SegmentCount;
  return true;
}

void logTickScale() {
  refineTickScale();
  Log.Header->TickScale = tickScale();
  Log.Header->MeasuredTicks = tickScaleMeasuredOver();
}

HeaderUpdate::HeaderUpdate() {
  __atomic_store_n(&Log.Header->Flags, Log.Header->Flags & ~HeaderSealed,
                   __ATOMIC_RELAXED);
  std::atomic_thread_fence(std::memory_order_release);
}

HeaderUpdate::~HeaderUpdate() {
  if (!(Log.Header->Flags & HeaderEnded))
    return;
  FileHeader Sealed = *Log.Header;
  Sealed.Flags |= HeaderSealed;
  Log.Header->StateChecksum =
      crc32c(&Sealed.TickScale, offsetof(FileHeader, StateChecksum) -
                                    offsetof(FileHeader, TickScale));
  __atomic_store_n(&Log.Header->Flags, Sealed.Flags, __ATOMIC_RELEASE);
}

} // namespace tasktrail::rt

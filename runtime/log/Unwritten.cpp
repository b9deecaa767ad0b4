// Only the extent of each record is decoded. The bytes may turn to zeros if the
// file is truncated meanwhile, so every step is bounded and moves on.

#include "log/Unwritten.h"
#include "base/Text.h"
#include "internal/log_records.h"
#include "internal/log_rows.h"

namespace tasktrail::rt {

using namespace format;

static uint64_t endOfRecord(const char *Bytes, uint64_t At, uint64_t End) {
  unsigned Numbers = numbersAfter(Bytes[At++]);
  auto Number = [&] {
    uint64_t Value = 0;
    for (unsigned Shift = 0; At < End; Shift += 7) {
      Value |= uint64_t(Bytes[At] & 0x7f) << Shift % 64;
      if (!(Bytes[At++] & 0x80))
        break;
    }
    return Value;
  };
  uint64_t Length = Numbers ? 0 : Number();
  while (Numbers--)
    Number();
  return At + std::min(Length, End - At);
}

void Unwritten::addChunks(const char *First, uint64_t Size, uint64_t Written) {
  for (uint64_t Start = 0; Start < Size;) {
    auto Header = loadBytes<ChunkHeader>(First + Start);
    uint64_t At = Start + Header.HeaderSize;
    uint64_t End = std::min(At + Header.Used, Size);
    Start += std::max(Header.Size, ChunkAlignment);
    if (End <= Written)
      continue;
    while (At < End && Header.Kind != ChunkKind::Table) {
      At = endOfRecord(First, At, End);
      Records += At > Written;
    }
    while (At + sizeof(StageRow) <= End) {
      auto Row = loadBytes<StageRow>(First + At);
      At += std::max<size_t>(Row.Header.Size, sizeof(RowHeader));
      if (Row.Header.Kind == RowKind::Stage && At > Written) {
        ++StageRows;
        Records += Row.Dropped;
      }
    }
  }
}

} // namespace tasktrail::rt

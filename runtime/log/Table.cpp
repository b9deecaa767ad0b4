// A full chunk's rows go on changing, so the table keeps a list of its chunks
// and seals them only as the process exits.

#include "log/Table.h"
#include "base/Memory.h"

namespace tasktrail::rt {

bool Table::grow(uint32_t Needed) {
  // A very small log must have room left for other threads, and for names.
  size_t Largest = std::clamp<uint64_t>(Process.Given.MaxSize / 16, 256, 4096);
  size_t Wanted = std::min<size_t>(Latest ? Latest->Rows.Size * 2 : 512,
                                   Largest - Largest % format::ChunkAlignment);
  Lock Guard;
  Chunk Rows = allocateChunk({format::ChunkKind::Table, /*Essential=*/true,
                              Lane, 0, Needed, Wanted, Leaves});
  Link *Made = Rows.Header ? create<Link>() : nullptr;
  Stopped = !Made;
  if (Made)
    Latest = new (Made) Link{Rows, 0, Latest};
  return Made;
}

void *Table::addBytes(const void *Initial, uint32_t Size) {
  bool Fits = Latest &&
              Latest->Rows.begin() + Latest->Used + Size <= Latest->Rows.end();
  if (!Fits && (Stopped || !grow(Size)))
    return nullptr;
  void *Row = Latest->Rows.begin() + Latest->Used;
  copyBytes(Row, Initial, Size);
  __atomic_store_n(&Latest->Rows.Header->Used, Latest->Used += Size,
                   __ATOMIC_RELEASE);
  return Row;
}

void Table::seal() {
  for (; Latest; Latest = Latest->Earlier)
    sealChunk(Latest->Rows, Latest->Used);
}

} // namespace tasktrail::rt

// New chunks follow the newest one that is known, so the search for them starts
// there. In a ring it goes round the file until it has found every sequence
// number up to the header's. One that a whole lap does not find is lost.

#include "reader/follow/GrowingFile.h"
#include "llvm/ADT/STLExtras.h"
#include <atomic>

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::format;
using namespace tasktrail::native;

void GrowingFile::refreshHeader() {
  FileHeader Fresh;
  if (Bytes.read(0, reinterpret_cast<char *>(&Fresh), sizeof(Fresh)) !=
          sizeof(Fresh) ||
      Fresh.FixedChecksum != Header.FixedChecksum || !Fresh.TickScale ||
      Bytes.size() < Fresh.End)
    Shrunk = true;
  else
    Header = Fresh;
  std::atomic_thread_fence(std::memory_order_acquire);
}

void GrowingFile::addFound(const Chunk &Read, uint32_t Size) {
  if (Read.Sequence >= Newest) {
    Newest = Read.Sequence;
    Hand = Read.Offset + Size;
  }
  LatestTicks = std::max(LatestTicks, Read.BaseTicks);
  if (Read.Kind == ChunkKind::Table)
    Tables.push_back(Read);
  if (!hasSummary(Read.Kind) && Read.Kind != ChunkKind::Catalog)
    return;
  Tail &Added = Tails[Read.Sequence] = {Read};
  // It is not to be read before refresh has seen it.
  Added.Used = 0;
  Added.Sealed = false;
}

void GrowingFile::findAppended() {
  uint64_t End = std::min(Header.End, Bytes.size());
  for (bool InDamage = false; Hand < End;) {
    Chunk Read;
    uint32_t Size = readChunkHeader(Hand, Read);
    Lost.Damaged += !Size && !InDamage;
    InDamage = !Size;
    uint64_t Next = Hand + (Size ? Size : ChunkAlignment);
    if (Size)
      addFound(Read, Size);
    Hand = Next;
  }
}

void GrowingFile::findInRing() {
  uint64_t Known = Newest, Latest = Header.LatestSequence;
  if (Latest <= Known)
    return;
  // The header may have been read between its two updates for a new chunk.
  refreshHeader();
  uint64_t Missing = Latest - Known, Start = Hand;
  bool Wrapped = false;
  for (uint64_t At = Start; Missing && !Shrunk && !(Wrapped && At >= Start);) {
    Chunk Read;
    uint32_t Size = readChunkHeader(At, Read);
    if (!Size && At >= Header.End) {
      At = std::exchange(Wrapped, true) ? Start : Header.HeaderSize;
      continue;
    }
    if (Size && Read.Kind != ChunkKind::Padding && Read.Sequence > Known &&
        Read.Sequence <= Latest) {
      addFound(Read, Size);
      --Missing;
    }
    At += Size ? Size : ChunkAlignment;
  }
  Newest = Latest;
  if (Missing)
    refreshHeader();
  // What went before the reader came is no loss.
  Lost.Overtaken += Known ? Missing : 0;
}

void GrowingFile::findChunks() {
  refreshHeader();
  Hand = std::max<uint64_t>(Hand, Header.HeaderSize);
  if (Header.Flags & HeaderRing)
    findInRing();
  else
    findAppended();
}

bool GrowingFile::reread(const Chunk &Known, Chunk &Fresh) {
  uint32_t Size = readChunkHeader(Known.Offset, Fresh);
  return Size && Fresh.Sequence == Known.Sequence && Fresh.Kind == Known.Kind &&
         Fresh.Used <= std::min(Size - Fresh.HeaderSize, MaxChunkSize);
}

void GrowingFile::drop(Tail &Of, uint64_t &Count) {
  ++Count;
  Of.Damaged = Of.Sealed = true;
  Of.Done = Of.Used;
  refreshHeader();
}

void GrowingFile::abandon(Tail &Of) { drop(Of, Lost.Damaged); }

void GrowingFile::refresh(ChunkKind Kind) {
  findChunks();
  for (auto &[Sequence, Each] : Tails) {
    if (Each.Kind != Kind || Each.Sealed)
      continue;
    if (Chunk Fresh; reread(Each, Fresh) && Fresh.Used >= Each.Done)
      static_cast<Chunk &>(Each) = Fresh;
    else
      drop(Each, Header.Flags & HeaderRing ? Lost.Overtaken : Lost.Damaged);
  }
}

void GrowingFile::listTables() {
  findChunks();
  Chunks.clear();
  for (Chunk &Each : Tables) {
    if (Chunk Fresh; reread(Each, Fresh))
      Each.Used = Fresh.Used;
    Chunks.push_back(Each);
    Chunks.back().Unverified = false;
  }
}

void GrowingFile::listTails() {
  for (auto Each = Tails.begin(); Each != Tails.end();)
    Each = Each->second.Sealed && Each->second.Done == Each->second.Used
               ? Tails.erase(Each)
               : std::next(Each);
  // The reverse of the order in which the program writes.
  for (ChunkKind Kind : {ChunkKind::Lane, ChunkKind::Jobs, ChunkKind::Catalog})
    refresh(Kind);
  Chunks.clear();
  for (auto &[Sequence, Each] : Tails) {
    if (Each.Kind != ChunkKind::Catalog || Each.Done == Each.Used)
      continue;
    Chunk &Rest = Chunks.emplace_back(Each);
    Rest.Offset += Each.Done;
    Rest.Used -= Each.Done;
    Rest.Unverified &= !Each.Done;
    Each.Done = Each.Used;
  }
}

bool GrowingFile::load(Tail &Of, uint32_t From, std::string &Records) {
  // The checksum starts with the summary.
  bool Verify = Of.Sealed && !From;
  size_t Summary = Verify ? Of.HeaderSize - sizeof(ChunkHeader) : 0;
  Records.resize(Summary + Of.Used - From);
  bool Sound =
      Bytes.read(Of.Offset + Of.HeaderSize + From - Summary, Records.data(),
                 Records.size()) == Records.size() &&
      (!Verify || crc32c(Records.data(), Records.size()) == Of.Checksum);
  Records.erase(0, Summary);
  std::atomic_thread_fence(std::memory_order_acquire);
  if (Chunk Fresh; Header.Flags & HeaderRing && !reread(Of, Fresh))
    drop(Of, Lost.Overtaken);
  else if (!Sound)
    abandon(Of);
  return !Of.Damaged;
}

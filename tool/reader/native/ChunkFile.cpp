// Walks from chunk to chunk. Where a header is not valid, it looks for the next
// one at each aligned offset, and counts the stretch between as one loss.

#include "reader/native/ChunkFile.h"
#include "support/Excess.h"
#include "llvm/ADT/STLExtras.h"
#include <atomic>
#include <cstring>

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::format;
using namespace tasktrail::native;

static uint32_t checksumOf(const void *Object, size_t From, size_t To) {
  return crc32c(static_cast<const char *>(Object) + From, To - From);
}

/// Whether the bytes start with a valid header, of either format.
static bool parseChunkHeader(StringRef From, ChunkHeader &Read) {
  Read = {};
  if (From.size() < Format1ChunkHeaderSize)
    return false;
  std::memcpy(&Read, From.data(), std::min(From.size(), sizeof(Read)));
  if (!Read.HeaderSize)
    Read.Sequence = 0;
  else if (Read.HeaderSize < sizeof(Read) || Read.HeaderSize > Read.Size)
    return false;
  return Read.Magic == ChunkMagic && Read.Size &&
         Read.Size % ChunkAlignment == 0 &&
         Read.HeaderChecksum == Read.checksumOfFixedPart();
}

/// The offset of the first valid chunk header, or npos.
static size_t findChunk(StringRef Block) {
  ChunkHeader Read;
  for (size_t At = 0; At < Block.size(); At += ChunkAlignment)
    if (parseChunkHeader(Block.drop_front(At), Read))
      return At;
  return StringRef::npos;
}

bool native::startsLikeLog(StringRef Start) {
  StringRef Expected(Magic, sizeof(Magic));
  if (!Start.empty() && Expected.starts_with(Start.take_front(sizeof(Magic))))
    return true;
  // Further in, a chunk would more likely be part of an archive of logs.
  size_t First =
      findChunk(Start.take_front(sizeof(FileHeader) + ChunkAlignment));
  return First == sizeof(FileHeader) || First == Format1HeaderSize;
}

bool native::isStillThere(Input &Bytes, const Chunk &Listed) {
  std::atomic_thread_fence(std::memory_order_acquire);
  char Raw[sizeof(ChunkHeader)];
  ChunkHeader Now;
  return parseChunkHeader({Raw, Bytes.read(Listed.Offset, Raw, sizeof(Raw))},
                          Now) &&
         Now.Sequence == Listed.Sequence && Now.Kind == Listed.Kind;
}

void ChunkFile::problem(std::string_view Name, const Twine &Cause,
                        uint64_t Count) {
  if (Proc)
    Into.problem(Proc, Name, Bytes.name() + ": " + Cause, Count);
  else
    UnsaidProblems.push_back({Name, Cause.str(), Count});
}

void ChunkFile::announce(const records::Process &Described) {
  Proc = &Described;
  for (const Unsaid &Each : std::exchange(UnsaidProblems, {}))
    problem(Each.Name, Each.Cause, Each.Count);
}

Error ChunkFile::readHeader() {
  size_t Got = Bytes.read(0, reinterpret_cast<char *>(&Header), sizeof(Header));
  // What follows the header tells its size even if the version is damaged.
  ChunkHeader First;
  bool Short =
      Header.HeaderSize == Format1HeaderSize ||
      parseChunkHeader(StringRef(reinterpret_cast<char *>(&Header), Got)
                           .substr(Format1HeaderSize),
                       First);
  if (Short)
    std::memset(&Header.Identity, 0, sizeof(Header) - Format1HeaderSize);
  HeaderCut = Got < (Short ? Format1HeaderSize : sizeof(Header));
  if (Header.Version > Version &&
      !std::memcmp(Header.Magic, Magic, sizeof(Magic)))
    return fileError(Bytes.name(), "the log has format version " +
                                       Twine(Header.Version) +
                                       ", and this tasktrail reads up to " +
                                       Twine(Version) + "; use a newer one");

  bool FixedTrusted =
      Header.FixedChecksum ==
      checksumOf(&Header, 0, offsetof(FileHeader, FixedChecksum));
  StateTrusted =
      !HeaderCut && (!(Header.Flags & HeaderSealed) ||
                     Header.StateChecksum ==
                         checksumOf(&Header, offsetof(FileHeader, TickScale),
                                    offsetof(FileHeader, StateChecksum)));
  if (!FixedTrusted) {
    std::memset(&Header, 0, offsetof(FileHeader, TickScale));
    Header.Rank = -1;
    Header.HeaderSize = Short ? Format1HeaderSize : sizeof(Header);
  }
  OriginLost = !FixedTrusted;
  bool IdentityTrusted =
      Short ||
      Header.Identity.Checksum ==
          checksumOf(&Header.Identity, 0, offsetof(LogIdentity, Checksum));
  if (!IdentityTrusted || !FixedTrusted || !StateTrusted)
    Header.Identity = {};
  if (!StateTrusted)
    Header.End = Header.EndTicks = 0;
  if (!isRing())
    Header.OverwrittenTicks = 0;
  if (!HeaderCut &&
      !(FixedTrusted && StateTrusted && IdentityTrusted && Header.TickScale))
    problem("damaged_header", "the header is damaged, so times may be wrong");
  if (!Header.TickScale)
    Header.TickScale = uint64_t(1) << 32;
  return Error::success();
}

void ChunkFile::reportHeaderState() {
  if (!StateTrusted)
    return;
  if (Header.MissingChildren)
    problem("missing_log",
            "a child of process " + Twine(Header.Pid) +
                " could not write to the folder, as after a change of user",
            Header.MissingChildren);
  struct LossInfo {
    const char *Name, *Meaning;
  };
  static constexpr LossInfo Known[] = {
#define TASKTRAIL_LOSS_INFO(Id, Name, Meaning) {Name, Meaning},
      TASKTRAIL_LOSSES(TASKTRAIL_LOSS_INFO)
#undef TASKTRAIL_LOSS_INFO
  };
  for (size_t Index = 0; Index != MaxLosses; ++Index) {
    LossInfo Info = Index < std::size(Known)
                        ? Known[Index]
                        : LossInfo{"unknown_loss", "a loss of a newer kind"};
    if (Header.Losses[Index])
      problem(Info.Name, Info.Meaning,
              std::min<uint64_t>(Header.Losses[Index], uint64_t(1) << 48));
  }
  for (Loss Kind : {Loss::SizeLimit, Loss::WriteFailed, Loss::OutOfMemory})
    Lossy |= Header.Losses[size_t(Kind)] != 0;
}

/// Each process measures the counter's rate for itself, and the small errors in
/// that would move long runs apart. So all take the best measurement.
void ChunkFile::adopt(const SharedClock &Best) {
  uint64_t Own = Header.TickScale;
  if (std::max(Own, Best.TickScale) - std::min(Own, Best.TickScale) > Own / 100)
    return;
  Header.TickScale = Best.TickScale;
  bool Later = Header.StartTicks >= Best.StartTicks;
  uint64_t Apart = Later ? Header.StartTicks - Best.StartTicks
                         : Best.StartTicks - Header.StartTicks;
  // Far outside the measured stretch, the system's time is the better guide.
  if (Apart / 4 <= Best.MeasuredTicks)
    Header.StartUnixNs = Later ? Best.StartUnixNs + nanoseconds(Apart)
                               : Best.StartUnixNs - nanoseconds(Apart);
}

uint64_t ChunkFile::ticksAt(uint64_t UnixNs) const {
  uint64_t Lasted = excess(UnixNs, Header.StartUnixNs);
  return Header.StartTicks +
         uint64_t((__uint128_t(Lasted) << 32) / Header.TickScale);
}

void ChunkFile::endAt(uint64_t UnixNs) { Header.EndTicks = ticksAt(UnixNs); }

uint32_t ChunkFile::readChunkHeader(uint64_t Offset, Chunk &Read) {
  char Raw[sizeof(ChunkHeader) + sizeof(ChunkSummary)];
  StringRef Got(Raw, Bytes.read(Offset, Raw, sizeof(Raw)));
  ChunkHeader Stored;
  if (!parseChunkHeader(Got, Stored))
    return 0;
  // A running writer publishes Used and Seal last. What they cover is sure only
  // if it is read after them, and one read has no order within it.
  std::atomic_thread_fence(std::memory_order_acquire);
  if (Stored.Seal && !ended() &&
      !parseChunkHeader({Raw, Bytes.read(Offset, Raw, Got.size())}, Stored))
    return 0;
  Read = {};
  Read.Offset = Offset;
  Read.BaseTicks = Stored.BaseTicks;
  Read.Sequence = Stored.Sequence;
  Read.Lane = Stored.Lane;
  Read.Used = Stored.Used;
  Read.Checksum = Stored.Checksum;
  Read.Format1 = !Stored.HeaderSize;
  Read.HeaderSize = Read.Format1 ? Format1ChunkHeaderSize : Stored.HeaderSize;
  Read.Kind = Stored.Kind;
  Read.Sealed = Read.Unverified = Stored.Seal != 0;
  if (Read.Sealed && hasSummary(Read.Kind) && Read.HeaderSize >= sizeof(Raw) &&
      Got.size() == sizeof(Raw))
    std::memcpy(&Read.Summary.emplace(), Raw + sizeof(ChunkHeader),
                sizeof(ChunkSummary));
  return Stored.Size;
}

void ChunkFile::addChunk(const Chunk &Read, uint32_t Size) {
  Format1 |= Read.Format1;
  if (Read.Kind == ChunkKind::Padding)
    return;
  Chunk &Added = Chunks.emplace_back(Read);
  if (Read.Used > std::min(Size - Read.HeaderSize, MaxChunkSize)) {
    damage(Added, "damaged_chunk", "has an impossible length");
    Added.Used = 0;
  }
}

/// Whether a place has been used again since the header was read.
bool ChunkFile::ringHasMoved() {
  FileHeader Now = {};
  return isRing() &&
         Bytes.read(0, reinterpret_cast<char *>(&Now), sizeof(Now)) &&
         (Now.ReusedAt != Header.ReusedAt ||
          Now.LatestSequence != Header.LatestSequence);
}

uint64_t ChunkFile::skipToChunk(uint64_t From) {
  constexpr size_t BlockSize = 64 << 10;
  std::vector<char> Buffer(BlockSize);
  uint64_t Offset = From;
  bool Blank = true;
  for (bool Done = false; !Done;) {
    StringRef Block(Buffer.data(),
                    Bytes.read(Offset, Buffer.data(), BlockSize));
    StringRef Skipped = Block.take_front(findChunk(Block));
    Blank = Blank && Skipped.find_first_not_of('\0') == StringRef::npos;
    Offset += Skipped.size();
    Done = Skipped.size() != BlockSize;
  }
  // A writer that was stopped may leave space that it had taken blank, or its
  // last header unfinished. The stub of a header is counted as the cut.
  bool Expected = ended() ? Blank && From >= Header.End
                          : Blank || (StateTrusted && From >= Header.End);
  Expected = Expected || (isRing() && !ended() && From == Header.ReusedAt) ||
             ringHasMoved();
  if (!Expected && Offset - From >= sizeof(ChunkHeader)) {
    uint64_t Sequence = Chunks.empty() ? 0 : Chunks.back().Sequence;
    Chunk &Lost = Chunks.emplace_back();
    Lost.Offset = From;
    Lost.Sequence = Sequence;
    Lost.Lane = AnyLane;
    Lost.Kind = ChunkKind::Lane;
    damage(Lost, "damaged_chunk", "has no valid header");
  }
  return Offset;
}

/// A running program may have defined more since its catalog was listed, and
/// the lanes that were listed later may use that.
void ChunkFile::refreshCatalog() {
  Chunk Read;
  for (Chunk &Each : Chunks)
    if (Each.Kind == ChunkKind::Catalog && !Each.Damaged &&
        readChunkHeader(Each.Offset, Read) && Read.Used <= MaxChunkSize)
      Each = Read;
}

void ChunkFile::listChunks() {
  reportHeaderState();
  uint64_t Offset = std::max(Header.HeaderSize, Format1HeaderSize);
  for (Chunk Read;;) {
    if (uint32_t Length = readChunkHeader(Offset, Read)) {
      addChunk(Read, Length);
      Offset += Length;
      continue;
    }
    Offset = skipToChunk(Offset);
    if (readChunkHeader(Offset, Read))
      continue;
    // In a ring, the chunk that was found may have just been overwritten.
    if (!isRing() || (Offset += ChunkAlignment) >= Bytes.size())
      break;
  }
  llvm::sort(Chunks, [](const Chunk &A, const Chunk &B) {
    return std::tie(A.Sequence, A.Offset) < std::tie(B.Sequence, B.Offset);
  });
  if (!ended())
    refreshCatalog();

  Size = Bytes.size();
  bool Truncated = HeaderCut || Size < Header.End;
  uint64_t Earliest = UINT64_MAX;
  for (Chunk &Each : Chunks) {
    if (Each.BaseTicks)
      Earliest = std::min(Earliest, Each.BaseTicks);
    if (wrapped() && hasSummary(Each.Kind))
      Each.KeptFrom = Header.OverwrittenTicks + 1;
    uint64_t Start = Each.Offset + Each.HeaderSize;
    if (Each.Used && Start + Each.Used > Size) {
      Each.Used = excess(Size, Start);
      Each.Unverified = false;
      Truncated = Each.Cut = true;
    }
  }
  if (OriginLost)
    Header.StartTicks = Earliest;
  if (Truncated) {
    Lossy = true;
    problem("truncated", "the log is cut off after " + Twine(Size) + " bytes");
  }
}

bool ChunkFile::has(ChunkKind Kind) const {
  return any_of(Chunks, [&](const Chunk &Each) { return Each.Kind == Kind; });
}

void ChunkFile::damage(Chunk &In, std::string_view Name, const char *Cause) {
  Lossy = true;
  if (!std::exchange(In.Damaged, true))
    problem(Name, "the chunk at offset " + Twine(In.Offset) + " " + Cause);
}

void ChunkFile::passBy(function_ref<bool(const Chunk &)> Unneeded) {
  for (Chunk &Each : Chunks)
    if (Each.Sealed && Unneeded(Each))
      Partial = Each.PassedBy = true;
}

uint64_t ChunkFile::lastTicksPassedBy() const {
  uint64_t Last = 0;
  for (const Chunk &Each : Chunks)
    if (Each.PassedBy && Each.Summary)
      Last = std::max(Last, Each.Summary->LastTicks);
  return Last;
}

std::string_view ChunkFile::load(Chunk &From, std::vector<char> &Buffer) {
  if (!From.Used)
    return {};
  // The checksum starts right after the part of the header that all kinds have.
  size_t Summary = From.Format1 ? 0 : From.HeaderSize - sizeof(ChunkHeader);
  size_t Wanted = Summary + From.Used;
  if (Buffer.size() < Wanted)
    Buffer.resize(Wanted);
  size_t Got = Bytes.read(From.Offset + From.HeaderSize - Summary,
                          Buffer.data(), Wanted);
  bool Verify = std::exchange(From.Unverified, false);
  if (isRing() && !ended() && hasSummary(From.Kind) && Got == Wanted &&
      !isStillThere(Bytes, From)) {
    damage(From, "overwritten_while_read",
           "was overwritten while it was read; read a `tasktrail snapshot`");
    From.Used = 0;
  } else if (Got != Wanted ||
             (Verify && crc32c(Buffer.data(), Got) != From.Checksum)) {
    damage(From, "damaged_chunk", "does not match its checksum");
    From.Used = 0;
  }
  Loaded += From.Used;
  Into.Progress(double(Loaded) / (double(Size) * ExpectedPasses));
  return {Buffer.data() + Summary, From.Used};
}

void ChunkFile::read(size_t Index, std::vector<char> &Buffer,
                     ChunkReader Decode) {
  Chunk &From = Chunks[Index];
  std::string_view Records = load(From, Buffer);
  if (!Decode(From, Records) && !From.Cut)
    damage(From, "damaged_record", "has a record that makes no sense");
}

void ChunkFile::forEach(ChunkKind Kind, ChunkReader Decode) {
  std::vector<char> Buffer;
  for (auto [Index, Each] : enumerate(Chunks))
    if (Each.Kind == Kind && !Each.PassedBy)
      read(Index, Buffer, Decode);
}

// Walks from chunk to chunk. Where a header is not valid, it looks for the next
// one at each aligned offset, and counts the stretch between as one loss.

#include "reader/native/ChunkFile.h"
#include "internal/checksum.h"
#include <cstring>

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::format;
using namespace tasktrail::native;

static uint32_t checksumOf(const void *Object, size_t From, size_t To) {
  return crc32c(static_cast<const char *>(Object) + From, To - From);
}

/// From must hold a whole header.
static bool parseChunkHeader(const char *From, ChunkHeader &Read) {
  std::memcpy(&Read, From, sizeof(Read));
  return Read.Magic == ChunkMagic && Read.Size &&
         Read.Size % ChunkAlignment == 0 &&
         Read.HeaderChecksum ==
             checksumOf(&Read, 0, offsetof(ChunkHeader, HeaderChecksum));
}

/// The offset of the first valid chunk header, or npos.
static size_t findChunk(StringRef Block) {
  ChunkHeader Read;
  for (size_t At = 0; At + sizeof(Read) <= Block.size(); At += ChunkAlignment)
    if (parseChunkHeader(Block.data() + At, Read))
      return At;
  return StringRef::npos;
}

bool native::startsLikeLog(StringRef Start) {
  StringRef Expected(Magic, sizeof(Magic));
  if (!Start.empty() && Expected.starts_with(Start.take_front(sizeof(Magic))))
    return true;
  // Further in, a chunk would more likely be part of an archive of logs.
  return findChunk(Start.take_front(sizeof(FileHeader) + ChunkAlignment)) ==
         sizeof(FileHeader);
}

void ChunkFile::problem(std::string_view Name, const Twine &Cause,
                        uint64_t Count) {
  if (Proc)
    Into.problem(Proc, Name, Bytes.name() + ": " + Cause, Count);
  else
    HeldProblems.push_back({Name, Cause.str(), Count});
}

void ChunkFile::announce(const records::Process &Described) {
  Proc = &Described;
  for (const Held &Each : std::exchange(HeldProblems, {}))
    problem(Each.Name, Each.Cause, Each.Count);
}

Error ChunkFile::readHeader() {
  HeaderCut = Bytes.read(0, reinterpret_cast<char *>(&Header),
                         sizeof(Header)) != sizeof(Header);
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
  }
  if (!StateTrusted)
    Header.End = Header.EndTicks = 0;
  if (!HeaderCut && !(FixedTrusted && StateTrusted && Header.TickScale))
    problem("damaged_header", "the header is damaged, so times may be wrong");
  if (!Header.TickScale)
    Header.TickScale = uint64_t(1) << 32;
  return Error::success();
}

void ChunkFile::reportHeaderState() {
  if (!StateTrusted)
    return;
  if (!ended())
    problem("unclean_exit", "process " + Twine(Header.Pid) +
                                " did not end cleanly, or is still running");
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

bool ChunkFile::readChunkHeader(uint64_t Offset, ChunkHeader &Read) {
  char Raw[sizeof(ChunkHeader)];
  return Bytes.read(Offset, Raw, sizeof(Raw)) == sizeof(Raw) &&
         parseChunkHeader(Raw, Read);
}

static Chunk describe(uint64_t Offset, const ChunkHeader &Read) {
  return {Offset,        Read.BaseTicks, Read.Lane,     Read.Used,
          Read.Checksum, Read.Kind,      Read.Seal != 0};
}

void ChunkFile::addChunk(uint64_t Offset, const ChunkHeader &Read) {
  if (Read.Kind == ChunkKind::Padding)
    return;
  Chunk &Added = Chunks.emplace_back(describe(Offset, Read));
  if (Read.Used > std::min(Read.Size - uint32_t(sizeof(Read)), MaxChunkSize)) {
    damage(Added, "damaged_chunk", "has an impossible length");
    Added.Used = 0;
  }
}

uint64_t ChunkFile::skipToChunk(uint64_t From) {
  constexpr size_t BlockSize = 64 << 10;
  Buffer.resize(BlockSize);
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
  if (!Expected && Offset - From >= sizeof(ChunkHeader)) {
    Chunk &Lost = Chunks.emplace_back(Chunk{From, 0, AnyLane});
    Lost.Kind = ChunkKind::Lane;
    damage(Lost, "damaged_chunk", "has no valid header");
  }
  return Offset;
}

/// A running program may have defined more since its catalog was listed, and
/// the lanes that were listed later may use that.
void ChunkFile::refreshCatalog() {
  ChunkHeader Read;
  for (Chunk &Each : Chunks)
    if (Each.Kind == ChunkKind::Catalog && !Each.Damaged &&
        readChunkHeader(Each.Offset, Read) && Read.Used <= MaxChunkSize)
      Each = describe(Each.Offset, Read);
}

void ChunkFile::listChunks() {
  reportHeaderState();
  uint64_t Offset = std::max<uint64_t>(Header.HeaderSize, sizeof(Header));
  for (ChunkHeader Read;;) {
    if (readChunkHeader(Offset, Read)) {
      addChunk(Offset, Read);
      Offset += Read.Size;
      continue;
    }
    Offset = skipToChunk(Offset);
    if (!readChunkHeader(Offset, Read))
      break;
  }
  if (!ended())
    refreshCatalog();

  Size = Bytes.size();
  bool Truncated = HeaderCut || Size < Header.End;
  uint64_t Earliest = UINT64_MAX;
  for (Chunk &Each : Chunks) {
    if (Each.BaseTicks)
      Earliest = std::min(Earliest, Each.BaseTicks);
    uint64_t Start = Each.Offset + sizeof(ChunkHeader);
    if (Each.Used && Start + Each.Used > Size) {
      Each.Used = Size - std::min(Size, Start);
      Each.Unverified = false;
      Truncated = Each.Cut = true;
    }
  }
  if (!Header.HeaderSize)
    Header.StartTicks = Earliest;
  if (Truncated) {
    Lossy = true;
    problem("truncated", "the log is cut off after " + Twine(Size) + " bytes");
  }
}

void ChunkFile::damage(Chunk &In, std::string_view Name, const char *Cause) {
  Lossy = true;
  if (!std::exchange(In.Damaged, true))
    problem(Name, "the chunk at offset " + Twine(In.Offset) + " " + Cause);
}

std::string_view ChunkFile::load(Chunk &From) {
  if (Buffer.size() < From.Used)
    Buffer.resize(From.Used);
  size_t Got =
      Bytes.read(From.Offset + sizeof(ChunkHeader), Buffer.data(), From.Used);
  bool Verify = std::exchange(From.Unverified, false);
  if (Got != From.Used ||
      (Verify && crc32c(Buffer.data(), Got) != From.Checksum)) {
    damage(From, "damaged_chunk", "does not match its checksum");
    From.Used = 0;
  }
  Loaded += From.Used;
  Into.Progress(double(Loaded) / (double(Size) * ExpectedPasses));
  return {Buffer.data(), From.Used};
}

void ChunkFile::forEach(
    ChunkKind Kind,
    function_ref<bool(const Chunk &, std::string_view)> Decode) {
  for (Chunk &Each : Chunks) {
    if (Each.Kind != Kind)
      continue;
    std::string_view Records = load(Each);
    if (!Decode(Each, Records) && !Each.Cut)
      damage(Each, "damaged_record", "has a record that makes no sense");
  }
}

// A native log as a header and the chunks that are intact.

#ifndef TASKTRAIL_READER_NATIVE_CHUNKFILE_H
#define TASKTRAIL_READER_NATIVE_CHUNKFILE_H

#include "internal/log_format.h"
#include "reader/Input.h"
#include "reader/Sink.h"
#include "support/Excess.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace tasktrail::native {

/// No length in a file makes the reader allocate more than this at once.
constexpr uint32_t MaxChunkSize = 2 * format::MaxPayloadSize;

/// Whether a file starts as a native log, even one with a damaged header.
bool startsLikeLog(llvm::StringRef Start);

struct Chunk {
  uint64_t Offset = 0, BaseTicks = 0, Sequence = 0;
  /// Records before this time are only some of their time's, since a ring has
  /// overwritten others. Decoding leaves them out.
  uint64_t KeptFrom = 0;
  uint32_t Lane = 0, Used = 0, Checksum = 0;
  uint16_t HeaderSize = 0;
  format::ChunkKind Kind = format::ChunkKind::Padding;
  /// Unset until the chunk is sealed, and for a kind that has none.
  std::optional<format::ChunkSummary> Summary;
  bool Format1 = false, Sealed = false;
  /// The selection needs none of its records, so forEach leaves it out.
  bool PassedBy = false;
  /// Checksum has yet to be compared.
  bool Unverified = false;
  /// The file ends inside it.
  bool Cut = false;
  /// Its damage has been counted, and later passes do not count it again.
  bool Damaged = false;
};

/// Whether what has been read at a chunk's place was its own, and not that of a
/// later chunk of a ring.
bool isStillThere(Input &Bytes, const Chunk &Listed);

/// The chunks are listed once, so that every pass over a log that is still
/// being written sees the same records.
class ChunkFile {
public:
  ChunkFile(Input &Bytes, Sink &Into) : Bytes(Bytes), Into(Into) {}

  /// Fails only for a newer version. What is damaged is left unknown.
  llvm::Error readHeader();
  void listChunks();
  /// Oldest first.
  llvm::ArrayRef<Chunk> chunks() const { return Chunks; }
  bool has(format::ChunkKind Kind) const;
  /// The process went on in another log, by exec. Set it before listChunks.
  bool Continued = false;
  /// Puts the log's times on the line of the others that share its clock.
  void adopt(const SharedClock &Best);
  /// Has a log that was not ended last until that moment.
  void endAt(uint64_t UnixNs);
  /// Problems are kept back until their process has been announced.
  void announce(const records::Process &Described);

  /// Leaves out of all later passes the sealed chunks that Unneeded names.
  void passBy(llvm::function_ref<bool(const Chunk &)> Unneeded);
  /// The time of the last record in those chunks, where their summaries say.
  uint64_t lastTicksPassedBy() const;

  /// Gives the records of each chunk of a kind, oldest chunk first. Decode
  /// returns false at a record that makes no sense, and may call forEach. A
  /// chunk that is lost is given as Damaged and empty, and a lost stretch has
  /// the lane AnyLane.
  using ChunkReader = llvm::function_ref<bool(const Chunk &, std::string_view)>;
  void forEach(format::ChunkKind Kind, ChunkReader Decode);
  /// The same for the one at that index of chunks().
  void read(size_t Index, std::vector<char> &Buffer, ChunkReader Decode);
  static constexpr uint32_t AnyLane = UINT32_MAX;
  /// How often the lanes will be read, for the progress line.
  unsigned ExpectedPasses = 1;

  void problem(std::string_view Name, const llvm::Twine &Cause,
               uint64_t Count = 1);
  /// Whether records are known to be missing.
  bool lossy() const { return Lossy; }
  /// Whether passes leave some chunks out.
  bool partial() const { return Partial; }
  /// Whether any chunk is of format 1, which a damaged header cannot say.
  bool format1() const { return Format1; }

  const format::FileHeader &header() const { return Header; }
  bool ended() const { return Header.Flags & format::HeaderEnded; }
  bool isSnapshot() const { return Header.Flags & format::HeaderSnapshot; }
  /// Whether an intact header says that the process did not end its log.
  bool isLeftOpen() const {
    return StateTrusted && !ended() && !Continued && !isSnapshot();
  }
  bool isRing() const { return Header.Flags & format::HeaderRing; }
  /// Whether the log's start has been overwritten, and whether a time is in it.
  bool wrapped() const { return Header.OverwrittenTicks; }
  bool isOverwritten(uint64_t Ticks) const {
    return wrapped() && Ticks <= Header.OverwrittenTicks;
  }
  uint64_t ticksAt(uint64_t UnixNs) const;
  uint64_t nanoseconds(uint64_t Ticks) const {
    auto Scaled = (__uint128_t(Ticks) * Header.TickScale) >> 32;
    return Scaled > INT64_MAX ? INT64_MAX : uint64_t(Scaled);
  }
  /// Nanoseconds since the process began to record.
  uint64_t timeOf(uint64_t Ticks) const {
    return nanoseconds(excess(Ticks, Header.StartTicks));
  }

protected:
  /// Returns the chunk's size, or 0 if there is no valid header.
  uint32_t readChunkHeader(uint64_t Offset, Chunk &Read);
  void addChunk(const Chunk &Read, uint32_t Size);
  uint64_t skipToChunk(uint64_t Offset);
  bool ringHasMoved();
  void refreshCatalog();
  void reportHeaderState();
  std::string_view load(Chunk &From, std::vector<char> &Buffer);
  void damage(Chunk &In, std::string_view Name, const char *Cause);

  Input &Bytes;
  Sink &Into;
  const records::Process *Proc = nullptr;
  format::FileHeader Header = {};
  bool HeaderCut = false, StateTrusted = true, Lossy = false;
  bool OriginLost = false, Partial = false, Format1 = false;
  std::vector<Chunk> Chunks;
  uint64_t Size = 0, Loaded = 0;
  struct Unsaid {
    std::string_view Name;
    std::string Cause;
    uint64_t Count;
  };
  std::vector<Unsaid> UnsaidProblems;
};

} // namespace tasktrail::native

#endif

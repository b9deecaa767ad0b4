// A native log as a header and the chunks that are intact.

#ifndef TASKTRAIL_READER_NATIVE_CHUNKFILE_H
#define TASKTRAIL_READER_NATIVE_CHUNKFILE_H

#include "internal/log_format.h"
#include "reader/Input.h"
#include "reader/Sink.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace tasktrail::native {

/// No length in a file makes the reader allocate more than this at once.
constexpr uint32_t MaxChunkSize = 2 * format::MaxPayloadSize;

/// Whether a file starts as a native log, even one with a damaged header.
bool startsLikeLog(llvm::StringRef Start);

struct Chunk {
  uint64_t Offset = 0, BaseTicks = 0;
  uint32_t Lane = 0, Used = 0, Checksum = 0;
  format::ChunkKind Kind = format::ChunkKind::Padding;
  /// Checksum has yet to be compared.
  bool Unverified = false;
  /// The file ends inside it.
  bool Cut = false;
  /// Its damage has been counted, and later passes do not count it again.
  bool Damaged = false;
};

/// The chunks are listed once, so that every pass over a log that is still
/// being written sees the same records.
class ChunkFile {
public:
  ChunkFile(Input &Bytes, Sink &Into) : Bytes(Bytes), Into(Into) {}

  /// Fails only for a newer version. What is damaged is left unknown.
  llvm::Error readHeader();
  void listChunks();
  /// Problems are held back until their process has been announced.
  void announce(const records::Process &Described);

  /// Gives the records of each chunk of a kind, in the file's order. Decode
  /// returns false at a record that makes no sense. A chunk that is lost is
  /// given as Damaged and empty, and a lost stretch has the lane AnyLane.
  void
  forEach(format::ChunkKind Kind,
          llvm::function_ref<bool(const Chunk &, std::string_view)> Decode);
  static constexpr uint32_t AnyLane = UINT32_MAX;
  /// How often the lanes will be read, for the progress line.
  unsigned ExpectedPasses = 1;

  void problem(std::string_view Name, const llvm::Twine &Cause,
               uint64_t Count = 1);
  /// Whether records are known to be missing.
  bool lossy() const { return Lossy; }

  const format::FileHeader &header() const { return Header; }
  bool ended() const { return Header.Flags & format::HeaderEnded; }
  uint64_t nanoseconds(uint64_t Ticks) const {
    auto Scaled = (__uint128_t(Ticks) * Header.TickScale) >> 32;
    return Scaled > INT64_MAX ? INT64_MAX : uint64_t(Scaled);
  }
  /// Nanoseconds since the process began to record.
  uint64_t timeOf(uint64_t Ticks) const {
    return nanoseconds(Ticks - std::min(Ticks, Header.StartTicks));
  }

private:
  bool readChunkHeader(uint64_t Offset, format::ChunkHeader &Read);
  void addChunk(uint64_t Offset, const format::ChunkHeader &Read);
  uint64_t skipToChunk(uint64_t Offset);
  void refreshCatalog();
  void reportHeaderState();
  std::string_view load(Chunk &From);
  void damage(Chunk &In, std::string_view Name, const char *Cause);

  Input &Bytes;
  Sink &Into;
  const records::Process *Proc = nullptr;
  format::FileHeader Header = {};
  bool HeaderCut = false, StateTrusted = true, Lossy = false;
  std::vector<Chunk> Chunks;
  std::vector<char> Buffer;
  uint64_t Size = 0, Loaded = 0;
  struct Held {
    std::string_view Name;
    std::string Cause;
    uint64_t Count;
  };
  std::vector<Held> HeldProblems;
};

} // namespace tasktrail::native

#endif

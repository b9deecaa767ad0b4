// The process's log, as a supply of chunks.

#ifndef TASKTRAIL_RUNTIME_LOG_CHUNKS_H
#define TASKTRAIL_RUNTIME_LOG_CHUNKS_H

#include "internal/log_format.h"

namespace tasktrail::rt {

struct ChunkRequest {
  format::ChunkKind Kind;
  /// May use the space that is kept back so that stage totals can go on.
  bool Essential;
  uint32_t Lane;
  uint64_t BaseTicks;
  /// Bytes that must fit after the header.
  size_t Needed;
  /// The chunk's size, if there is room.
  size_t Wanted;
  /// If Essential, how many quarters of that space it leaves to others.
  uint8_t Leaves = 0;
};

/// A chunk in the mapping, with private copies of its sizes.
struct Chunk {
  format::ChunkHeader *Header = nullptr;
  uint32_t HeaderSize = 0;
  /// Without the stamp of a ring's chunk.
  uint32_t Size = 0;

  uint8_t *begin() const {
    return reinterpret_cast<uint8_t *>(Header) + HeaderSize;
  }
  uint8_t *end() const { return reinterpret_cast<uint8_t *>(Header) + Size; }
};

/// If there is no room, counts the loss and returns a chunk with no Header.
Chunk allocateChunk(const ChunkRequest &Request);

/// Ends all writing to a chunk, whose records take Used bytes.
void sealChunk(const Chunk &Full, uint32_t Used);

/// Whether a log that has refused a Lane or Jobs chunk may give the next.
bool mayHaveRoomLater();

} // namespace tasktrail::rt

#endif

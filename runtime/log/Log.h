// The process's log, as a supply of chunks.

#ifndef TASKTRAIL_RUNTIME_LOG_LOG_H
#define TASKTRAIL_RUNTIME_LOG_LOG_H

#include "base/Lock.h"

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
};

/// Returns null, and counts the loss, if there is no room.
format::ChunkHeader *allocateChunk(const ChunkRequest &Request);

/// Ends all writing to a chunk.
void sealChunk(format::ChunkHeader &Chunk);

/// Writes a buffered log to the disk. Does nothing to any other.
void startRun();

/// Since the run began; 0 until it has.
uint64_t runNanoseconds();

bool isLogBuffered();
bool isLogOpen();

void prepareLog() TASKTRAIL_NEEDS_LOCK;
void endLog() TASKTRAIL_NEEDS_LOCK;

} // namespace tasktrail::rt

#endif

// With keep=last, chooses the old chunks whose place a new one takes.

#ifndef TASKTRAIL_RUNTIME_LOG_RING_H
#define TASKTRAIL_RUNTIME_LOG_RING_H

#include "base/Lock.h"
#include "log/Segment.h"

namespace tasktrail::rt {

inline bool keepsLast() { return Process.Given.Keep == KeepMode::Last; }

/// A chunk that will give way ends with a word that tells its age.
using ChunkStamp = uint64_t;
/// Stamps a chunk that has been opened, or that is about to be sealed.
void stampChunk(void *Start, uint32_t Size, bool Sealing);

/// Empties a place of at least Needed bytes, and of Wanted or a little more if
/// it can. End is where the log's last chunk ends. Size is 0 if there is none.
Segment reclaimPlace(const Segment *Segments, uint64_t End, uint64_t Needed,
                     uint64_t Wanted) TASKTRAIL_NEEDS_LOCK;

/// For Occasion::ChunkOverdue: the lane's number.
inline uint32_t OverdueLane TASKTRAIL_GUARDED;

} // namespace tasktrail::rt

#endif

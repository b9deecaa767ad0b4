// Everything that one thread at a time owns: its frames, its part of the log
// and its share of the stage totals.
//
// A thread that ends leaves its lane, with the room in its chunk, to the next,
// so short-lived threads cost neither memory nor log. Lanes are never unmapped.

#ifndef TASKTRAIL_RUNTIME_LANE_H
#define TASKTRAIL_RUNTIME_LANE_H

#include "Clock.h"
#include "Counters.h"
#include "Frame.h"
#include "Process.h"
#include "Sampler.h"
#include "Stream.h"
#include "Unwind.h"
#include "Values.h"

namespace tasktrail::rt {

using format::StageTotals;

struct Lane {
  /// Matches no gate, and asks the lane's thread to look for orphaned frames.
  static constexpr uint32_t Summoned = UINT32_MAX;

  /// What the gate must show for a hook to take the fast way in.
  std::atomic<uint32_t> Pass = Summoned;
  uint32_t Generation = 0;

  Frame *Top = nullptr;
  /// The frame at depth 0, a slice of no task that never ends.
  Frame *Bottom = nullptr;
  Frame *Ceiling = nullptr;
  uint64_t LastTicks = 0;
  uint64_t NextTask = 0;
  uint64_t EndOfTasks = 0;
  Stream Records{format::ChunkKind::Lane};

  /// Takes the ends of logged slices once Records has stopped, so that they do
  /// not seem to be running still.
  Stream Closing{format::ChunkKind::Lane, /*Essential=*/true};
  uint32_t Number = 0;
  uint32_t TaskBlockSize = 0;
  /// Coroutine frames that there was no memory for.
  uint32_t MissingFrames = 0;
  uint64_t LastSerial = 0;
  Usage LastUsage = {};
  Buffer FrameMemory;
  /// What open scopes need until they end: a label, or the hashes of keys.
  Buffer Held;
  SamplerState Sampler;
  ReadablePages Readable;
  CountCache Counts;
  Lane *NextIdle = nullptr;
  Lane *NextOfAll = nullptr;

  // The arrays rely on the lane's pages being zero, and are touched as used.
  StageTotals *Shares[format::MaxStages];
  /// Takes the totals that have no place in a log.
  StageTotals Discarded;
  StackFrame Unwound[format::MaxStackDepth];
  RecentRule RecentRules[64];
  ValueStack Values;

  /// The clock, which on one lane never goes back.
  uint64_t now(uint64_t Ticks = readTicks()) {
    return LastTicks = std::max(LastTicks, Ticks);
  }

  tasktrail_mark depth() const {
    return static_cast<tasktrail_mark>(Top - Bottom);
  }

  tasktrail_mark markOf(const Frame *Open) const {
    return Open ? static_cast<tasktrail_mark>(Open - Bottom) : 0;
  }

  /// Returns the new top frame, unset, or null. Other frames may move.
  Frame *push() {
    if (TASKTRAIL_UNLIKELY(Top == Ceiling) && !growFrames())
      return nullptr;
    return ++Top;
  }

  StageTotals &share(uint32_t Stage) {
    StageTotals *Share = Shares[Stage];
    return TASKTRAIL_LIKELY(Share) ? *Share : openShare(Stage);
  }

  /// Whether Records has room. If not, the record is counted as dropped.
  bool reserve(size_t Size) {
    if (TASKTRAIL_LIKELY(Records.reserve(Size)))
      return true;
    dropRecord();
    return false;
  }

  [[gnu::cold]] bool growFrames();
  [[gnu::cold]] void takeTaskBlock();
  [[gnu::cold]] void dropRecord();
  /// Starts a share, in place of any that the stage has.
  [[gnu::cold]] StageTotals &openShare(uint32_t Stage);
  void sealShare(uint32_t Stage);
};

/// Gives the thread a lane that is fit for this process. May return null.
Lane *acquireLane();

/// The start of a list, through NextOfAll, that only grows at its start.
Lane *firstLane();

/// No task has this number or a higher one.
uint64_t nextTaskNumber();

// These need the Lock.

void prepareLanes();
void forgetParentLanes();
/// Seals the chunks of this thread, and of threads that have ended.
void sealIdleLanes();

} // namespace tasktrail::rt

#endif

// Everything that one thread at a time owns: its scopes, its part of the log
// and its share of the stage totals.
//
// A thread that ends leaves its lane, with the room in its chunk, to the next,
// so short-lived threads cost neither memory nor log. Lanes are never unmapped.

#ifndef TASKTRAIL_RUNTIME_CORE_LANE_H
#define TASKTRAIL_RUNTIME_CORE_LANE_H

#include "base/Clock.h"
#include "core/LaneRows.h"
#include "core/Scope.h"
#include "core/Stages.h"
#include "core/Values.h"
#include "unwind/Unwind.h"

namespace tasktrail::rt {

struct CounterName;
struct SiteFamily;

/// A lane's recent Count records. Counting again adds to one in place, so a
/// count in a loop does not grow the log.
struct CountCache {
  struct Entry {
    const CounterName *Name;
    uint64_t Task;
    uint64_t Job;
    /// Of the stream, when the record was written.
    uint32_t Epoch;
    uint8_t *Amount;
  };
  static constexpr size_t Ways = 4;
  Entry Sets[8][Ways];
};

/// The source of a thread's sampling signals.
struct SamplerState {
  /// 0 for none, a perf event's page, or twice a timer's id plus one.
  std::atomic<uintptr_t> Source = 0;
  /// CPU time that has gone by in ticks since the last profiled slice.
  uint64_t IdleNs = 0;
  /// How many the source has raised.
  uint32_t Ticks = 0;
  /// What the source raises, and in which thread.
  std::atomic<int> Signal = 0;
  pid_t ThreadId = 0;
  /// The low end of the stack that samples are taken on, or null.
  char *OwnStack = nullptr;
};

struct Lane {
  /// Matches no gate, and asks the lane's thread to look for orphaned scopes.
  static constexpr uint32_t Summoned = UINT32_MAX;

  /// What the gate must show for a hook to take the fast way in.
  std::atomic<uint32_t> Pass = Summoned;
  uint32_t Generation = 0;
  /// Its thread sets this and then reads Pass. Another sets Pass, fences all
  /// threads, and if this is false may use the lane until it lets go of the
  /// Lock.
  std::atomic<bool> InHook = false;
  /// The ring has asked for its chunks to be sealed.
  bool Overdue TASKTRAIL_GUARDED = false;
  /// How often it has closed its latest job, and kept up with other lanes.
  uint8_t JobStreak = 0;

  Scope *Top = nullptr;
  /// The scope at depth 0, a slice of no task that never ends.
  Scope *Bottom = nullptr;
  /// Scopes up to this one have their rows.
  Scope *Ceiling = nullptr;
  uint64_t LastTicks = 0;
  uint64_t NextTask = 0;
  uint64_t EndOfTasks = 0;
  /// The job that started this thread, until the thread proves a worker.
  uint64_t ThreadJob = 0;
  Stream Records{format::ChunkKind::Lane};

  /// Takes the ends of logged slices once Records has stopped, so that they do
  /// not seem to be running still.
  Stream Closing{format::ChunkKind::Lane, /*Essential=*/true};
  Stream Jobs{format::ChunkKind::Jobs};
  uint64_t NextJob = 0;
  uint64_t EndOfJobs = 0;
  /// A job that has been opened ahead of its use, or 0.
  std::atomic<uint64_t> SpareJob = 0;
  /// The last scope that there is memory for.
  Scope *Roof = nullptr;
  uint32_t Number = 0;
  /// Of the thread that has the lane, or had it last.
  pid_t ThreadId = 0;
  /// Of the thread id and the name that were last logged.
  uint64_t NameHash TASKTRAIL_GUARDED = 0;
  uint32_t TaskBlockSize = 0;
  /// Coroutines' scopes that there was no memory for.
  uint32_t MissingScopes = 0;
  uint64_t LastSerial = 0;
  /// What the thread was started as, if it has a ThreadJob.
  Token ThreadTask;
  /// For __tasktrail_take_over.
  Token HandedOver;
  /// How control left the scopes that are now being ended.
  format::ScopeExit Exit = format::ScopeExit::Return;
  /// Those scopes end at LastTicks.
  bool ClockHeld = false;
  /// The thread has spawned a task that starts a thread, so it is not new.
  bool HasStartedThread = false;
  /// A scope has been ended as left by a longjmp.
  bool HasJumped = false;
  /// The task that was current at the latest switch of stacks to be reported.
  Token LastSwitched;
  HookCall StrayHook = {};
  /// The thread's voluntary context switches at the last look, plus one. 0 if
  /// it is known to have slept since.
  uint64_t Sleeps = 0;
  /// The thread's latest co_await.
  struct {
    uint64_t Task;
    uint32_t Site;
  } LatestAwait = {};
  /// The latest job with steps that the thread began, and the job around it.
  struct {
    Token Task;
    uint64_t Outside;
    const SiteFamily *Rule;
    unsigned Step;
    /// It does not go on in another log, or for the lane's next thread.
    uint32_t Generation;
    pid_t Thread;
  } LatestSteps = {};
  /// Of the job and the name that were last logged with details.
  uint64_t DescribedHash = 0;
  Usage LastUsage = {};
  Buffer ScopeMemory;
  /// What open scopes need until they end: a label, or the hashes of keys.
  Buffer ScopeData;
  SamplerState Sampler;
  CountCache Counts = {};
  RecentStages Stages;
  Lane *NextIdle TASKTRAIL_GUARDED = nullptr;
  Lane *NextOfAll = nullptr;

  // The arrays rely on the lane's pages being zero, and are touched as used.
  LaneRows Rows;
  WalkState Walks;
  ValueStack Values;

  /// For a thread that is Busy. Returns whether one of the gate's words lets it
  /// use the lane. Either way, leave must follow.
  bool enter(const std::atomic<uint32_t> &Word) {
    InHook.store(true, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return Pass.load(std::memory_order_relaxed) ==
           Word.load(std::memory_order_acquire);
  }
  void leave() { InHook.store(false, std::memory_order_release); }

  /// The clock, which on one lane never goes back.
  uint64_t now(uint64_t Ticks) {
    if (TASKTRAIL_LIKELY(Ticks >= LastTicks))
      LastTicks = Ticks;
    return LastTicks;
  }
  uint64_t now() { return ClockHeld ? LastTicks : now(readTicks()); }

  /// Tells the StackMoved listeners if the hook is outside the top scope.
  void checkStack(HookCall Hook);

  tasktrail_mark depth() const {
    return static_cast<tasktrail_mark>(Top - Bottom);
  }

  tasktrail_mark markOf(const Scope *Open) const {
    return Open ? static_cast<tasktrail_mark>(Open - Bottom) : 0;
  }

  /// Returns the new top scope, unset, or null. Other scopes may move.
  Scope *push() {
    if (TASKTRAIL_UNLIKELY(Top == Roof) && !growScopes())
      return nullptr;
    return ++Top;
  }

  /// Gives the top scope a row, if it has none.
  void showTop() {
    if (TASKTRAIL_UNLIKELY(Top > Ceiling))
      raiseCeiling();
  }

  /// Must follow any end of a slice but a short Leave, and any change to an
  /// open one: the reader could not work out the slices around it.
  void requireFullLeaves() { Records.Last.OpenSlices = 0; }

  StageRow &share(uint32_t Stage) { return *Rows.share(Stage).Totals; }

  /// Writes a record of Records.h, or counts it as dropped and returns false.
  template <class Record> bool write(const Record &Fields) {
    bool Written = (Record::Chunk == format::ChunkKind::Jobs ? Jobs : Records)
                       .write(Fields);
    if (TASKTRAIL_UNLIKELY(!Written))
      dropRecord();
    return Written;
  }

  /// Whether Records has room. If not, the record is counted as dropped.
  bool reserve(size_t Size) {
    if (TASKTRAIL_LIKELY(Records.reserve(Size)))
      return true;
    dropRecord();
    return false;
  }

  [[gnu::cold]] bool growScopes();
  [[gnu::cold]] void takeTaskBlock();
  [[gnu::cold]] void dropRecord();
  [[gnu::cold]] void raiseCeiling();
  /// Lets go of the rows, which are sealed or are a parent process's.
  void forgetRows();
};

} // namespace tasktrail::rt

#endif

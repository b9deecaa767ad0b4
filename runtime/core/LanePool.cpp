// In a forked child only the forking thread's lane lives on. The others stay
// mapped, but are in no list.

#include "core/LanePool.h"
#include "base/Gate.h"
#include "base/Listeners.h"
#include <unistd.h>
#include <utility>

namespace tasktrail::rt {

static Lane *IdleLanes TASKTRAIL_GUARDED;
/// The last of a ring, through NextIdle, of lanes for reclaimAfterThread.
static Lane *Unwatched TASKTRAIL_GUARDED;
static std::atomic<Lane *> AllLanes;
static uint32_t LaneCount TASKTRAIL_GUARDED;
static uint64_t ThreadCount TASKTRAIL_GUARDED;

Lane *firstLane() { return AllLanes; }

static void sealLane(Lane &L) {
  L.Records.seal();
  L.Closing.seal();
  L.Jobs.seal();
  L.Rows.seal();
  L.forgetRows();
}

/// Seals the chunks of this thread, and of threads that have ended.
static void sealIdleLanes() TASKTRAIL_NEEDS_LOCK {
  for (Lane *L = IdleLanes; L; L = L->NextIdle)
    sealLane(*L);
  if (Lane *L = ThisThread.Current; L && L->Generation == Process.Generation)
    sealLane(*L);
}
TASKTRAIL_LISTEN(Exiting, sealIdleLanes);

static void makeIdle(Lane &L) TASKTRAIL_NEEDS_LOCK {
  TASKTRAIL_ASSERT(!L.depth());
  L.Pass = Lane::Summoned;
  L.Walks.Readable = {};
  L.MissingScopes = 0;
  L.NextIdle = IdleLanes;
  IdleLanes = &L;
}

void releaseLane(Lane &L) {
  L.Rows.settle();
  ThisThread.Current = nullptr;
  Lock Guard;
  makeIdle(L);
}

void reclaimAfterThread(Lane &L) {
  Lock Guard;
  L.NextIdle = Unwatched ? std::exchange(Unwatched->NextIdle, &L) : &L;
  Unwatched = &L;
}

/// Looks at the next few lanes of the ring, so that a new thread's cost does
/// not grow with the number of others.
static void reclaimLanes() TASKTRAIL_NEEDS_LOCK {
  for (int Step = 0; Step != 4 && Unwatched; ++Step) {
    Lane &L = *Unwatched->NextIdle;
    if (sys(SYS_tgkill, getpid(), L.ThreadId, 0) != -ESRCH || L.depth()) {
      Unwatched = &L;
      continue;
    }
    Unwatched->NextIdle = L.NextIdle;
    if (Unwatched == &L)
      Unwatched = nullptr;
    makeIdle(L);
  }
}

static void forgetParentLanes() TASKTRAIL_NEEDS_LOCK {
  IdleLanes = Unwatched = nullptr;
  AllLanes = nullptr;
}
TASKTRAIL_LISTEN(Forked, forgetParentLanes);

static void enlist(Lane &L) TASKTRAIL_NEEDS_LOCK {
  L.Generation = Process.Generation;
  L.Number = LaneCount++;
  L.NextOfAll = AllLanes;
  AllLanes = &L;
  L.forgetRows();
}

static Lane *makeLane() TASKTRAIL_NEEDS_LOCK {
  void *Memory = mapPages(sizeof(Lane));
  if (!Memory)
    return nullptr;
  auto *L = new (Memory) Lane;
  if (!L->growScopes()) {
    unmapPages(Memory, sizeof(Lane));
    return nullptr;
  }
  L->Bottom->Flags = ScopeSlice | ScopeUncounted;
  L->Bottom->Frame.Stack = Anchor::None;
  enlist(*L);
  return L;
}

/// The forking thread stays in its tasks, but its open slices and compiles are
/// charged in the parent alone.
static void adoptInChild(Lane &L) TASKTRAIL_NEEDS_LOCK {
  L.Records.forget();
  L.Closing.forget();
  L.Jobs.forget();
  L.Counts = {};
  L.NextTask = L.EndOfTasks = 0;
  L.Sampler.Source = 0;
  for (Scope *Open = L.Top; Open != L.Bottom; --Open) {
    Open->Flags &= ~(ScopeLogged | ScopeMetered);
    if (Open->Flags & ScopeSlice)
      Open->Flags |= ScopeUncounted;
    else if (Open->isTimed())
      Open->Kind = ScopeKind::Cut;
  }
  enlist(L);
}

Lane *acquireLane() {
  Lane *L = ThisThread.Current;
  if (L && L->Generation == Process.Generation)
    return L;
  {
    Lock Guard;
    reclaimLanes();
    if (L)
      adoptInChild(*L);
    else if ((L = IdleLanes))
      IdleLanes = L->NextIdle;
    else if (!(L = makeLane()))
      return nullptr;
    pid_t Thread = L->ThreadId = gettid();
    ++ThreadCount;
    for (Stream *Each : {&L->Records, &L->Closing, &L->Jobs})
      Each->handOver(L->Number, Thread, ThreadCount);
    L->Rows.handOver(Thread, ThreadCount);
  }
  ThisThread.Current = L;
  return L;
}

} // namespace tasktrail::rt

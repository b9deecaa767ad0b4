// In a forked child only the forking thread's lane lives on. The others stay
// mapped, but are in no list.

#include "core/LanePool.h"
#include "base/Gate.h"
#include "base/Listeners.h"
#include "log/Ring.h"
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

static void sealStreams(Lane &L) TASKTRAIL_NEEDS_LOCK {
  L.Overdue = false;
  L.Records.seal();
  L.Closing.seal();
  L.Jobs.seal();
}

/// A lane that is in a hook seals its own chunks, at its next.
static void sealOverdueLane() TASKTRAIL_NEEDS_LOCK {
  Lane *L = AllLanes;
  while (L && L->Number != OverdueLane)
    L = L->NextOfAll;
  if (!L)
    return;
  L->Overdue = true;
  L->Pass = Lane::Summoned;
  fenceAllThreads();
  if (!L->InHook && L != ThisThread.Current)
    sealStreams(*L);
}
TASKTRAIL_LISTEN(ChunkOverdue, sealOverdueLane);

bool summonLanes() {
  for (Lane *L = AllLanes; L; L = L->NextOfAll)
    L->Pass = Lane::Summoned;
  if (AllLanes)
    fenceAllThreads();
  for (Lane *L = AllLanes; L; L = L->NextOfAll)
    if (L->InHook)
      return false;
  return true;
}

static void sealLane(Lane &L) TASKTRAIL_NEEDS_LOCK {
  sealStreams(L);
  L.Rows.seal();
  L.forgetRows();
}

void sealAllLanes() {
  for (Lane *L = AllLanes; L; L = L->NextOfAll)
    sealLane(*L);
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
  L.leave();
  L.Walks.Readable = {};
  L.MissingScopes = 0;
  L.HasStartedThread = false;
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

/// After a fork, an attach or a detach. The thread stays in its tasks, but its
/// open slices and compiles are charged in the earlier log alone.
static void renewLane(Lane &L) TASKTRAIL_NEEDS_LOCK {
  // If hooks have been off since, its scopes may have ended unseen.
  if (L.Generation < Process.OffGeneration) {
    L.Top = L.Bottom;
    L.ScopeData.Size = L.ThreadJob = L.MissingScopes = 0;
    L.HandedOver = {};
  }
  L.NameHash = 0;
  L.Records.forget();
  L.Closing.forget();
  L.Jobs.forget();
  L.Counts = {};
  L.NextTask = L.EndOfTasks = L.NextJob = L.EndOfJobs = 0;
  L.Sampler.Source = 0;
  for (Scope *Open = L.Top; Open != L.Bottom; --Open) {
    Open->Flags &= ~(ScopeLogged | ScopeMetered);
    if (Open->Flags & ScopeSlice)
      Open->Flags |= ScopeUncounted;
    else if (Open->isTimed())
      Open->Kind = ScopeKind::Cut;
  }
  if (L.Generation < Process.ForkGeneration)
    enlist(L);
  L.Generation = Process.Generation;
}

Lane *acquireLane() {
  Lane *L = ThisThread.Current;
  if (L && L->Generation == Process.Generation) {
    if (L->Overdue)
      sealStreams(*L);
    return L;
  }
  reclaimLanes();
  if (!L && (L = IdleLanes))
    IdleLanes = L->NextIdle;
  if (!L && !(L = makeLane()))
    return nullptr;
  if (L->Generation != Process.Generation)
    renewLane(*L);
  OwnStack = findOwnStack();
  pid_t Thread = L->ThreadId = gettid();
  ++ThreadCount;
  for (Stream *Each : {&L->Records, &L->Closing, &L->Jobs})
    Each->handOver(L->Number, Thread, ThreadCount);
  L->Rows.handOver(Thread, ThreadCount);
  return ThisThread.Current = L;
}

} // namespace tasktrail::rt

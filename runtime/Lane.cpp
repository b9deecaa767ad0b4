// Makes lanes, and hands them from thread to thread.

#include "Lane.h"
#include "Catalog.h"
#include "Hook.h"
#include "Slices.h"
#include "Stages.h"
#include <unistd.h>

namespace tasktrail::rt {

using namespace format;

static pthread_key_t ExitKey;
static bool HasExitKey;
static Lane *IdleLanes;
static std::atomic<Lane *> AllLanes;
static uint32_t LaneCount;
static uint64_t ThreadCount;
static std::atomic<uint64_t> NextTaskNumber = 1;

Lane *firstLane() { return AllLanes; }
uint64_t nextTaskNumber() { return NextTaskNumber; }

bool Lane::growFrames() {
  size_t Depth = Top - Bottom;
  if (!FrameMemory.extend(std::max(FrameMemory.Size, 32 * sizeof(Frame))))
    return false;
  Bottom = reinterpret_cast<Frame *>(FrameMemory.Data);
  Top = Bottom + Depth;
  Ceiling = Bottom + FrameMemory.Size / sizeof(Frame) - 1;
  return true;
}

/// Blocks start small, so that the numbers in a small log are small too.
void Lane::takeTaskBlock() {
  TaskBlockSize = std::clamp(TaskBlockSize * 2, 8U, 4096U);
  NextTask = NextTaskNumber.fetch_add(TaskBlockSize, std::memory_order_relaxed);
  EndOfTasks = NextTask + TaskBlockSize;
}

void Lane::dropRecord() { ++share(Top->Task.stage()).Dropped; }

void Lane::sealShare(uint32_t Stage) {
  StageTotals *Share = Shares[Stage];
  if (!Share || Share == &Discarded)
    return;
  Shares[Stage] = nullptr;
  sealChunk(reinterpret_cast<ChunkHeader *>(Share)[-1]);
}

StageTotals &Lane::openShare(uint32_t Stage) {
  sealShare(Stage);
  Shares[Stage] = &Discarded;
  // Its bucket may be the full one that brought us here.
  Discarded.LatestBucket = 0;
  if (!Process.Logging)
    return Discarded;
  ChunkHeader *Chunk = nullptr;
  if (!Stage || logStage(stageByNumber(Stage)))
    Chunk = allocateChunk({ChunkKind::Totals, /*Essential=*/true, Number, 0,
                           sizeof(StageTotals), 0});
  if (!Chunk) {
    countLoss(Loss::TotalsLost);
    return Discarded;
  }
  Shares[Stage] = reinterpret_cast<StageTotals *>(Chunk + 1);
  Shares[Stage]->Stage = Stage;
  __atomic_store_n(&Chunk->Used, sizeof(StageTotals), __ATOMIC_RELEASE);
  return *Shares[Stage];
}

static void sealLane(Lane &L) {
  L.Records.seal();
  L.Closing.seal();
  for (uint32_t Stage = 0, End = stageCount(); Stage != End; ++Stage)
    L.sealShare(Stage);
}

void sealIdleLanes() {
  for (Lane *L = IdleLanes; L; L = L->NextIdle)
    sealLane(*L);
  if (Lane *L = ThisThread.Current; L && L->Generation == Process.Generation)
    sealLane(*L);
}

/// A later destructor of the thread may run hooks, and takes a lane again.
static void releaseLane(void * /*Value*/) {
  // A thread that was cancelled inside a hook leaves its lane in mid-change.
  Hook L;
  if (!L)
    return;
  popTo(*L, 1);
  disarmSampler(L->Sampler);
  L->Pass = Lane::Summoned;
  L->Readable = {};
  L->MissingFrames = 0;
  ThisThread.Current = nullptr;
  Lock Guard;
  L->NextIdle = IdleLanes;
  IdleLanes = &*L;
}

void prepareLanes() {
  HasExitKey = pthread_key_create(&ExitKey, releaseLane) == 0;
}

void forgetParentLanes() {
  IdleLanes = nullptr;
  AllLanes = nullptr;
}

static void enlist(Lane &L) {
  L.Generation = Process.Generation;
  L.Number = LaneCount++;
  L.NextOfAll = AllLanes;
  AllLanes = &L;
}

static Lane *makeLane() {
  void *Memory = mapPages(sizeof(Lane));
  if (!Memory)
    return nullptr;
  auto *L = new (Memory) Lane;
  if (!L->growFrames()) {
    unmapPages(Memory, sizeof(Lane));
    return nullptr;
  }
  L->Bottom->Flags = FrameSlice | FrameUncounted;
  enlist(*L);
  return L;
}

/// The forking thread keeps its tasks, but what they began is the parent's.
static void adoptInChild(Lane &L) {
  L.Records.forget();
  L.Closing.forget();
  L.Counts = {};
  L.NextTask = L.EndOfTasks = 0;
  L.Sampler.Source = 0;
  for (uint32_t Stage = 0, End = stageCount(); Stage != End; ++Stage)
    L.Shares[Stage] = nullptr;
  for (Frame *Open = L.Top; Open != L.Bottom; --Open) {
    Open->Flags &= ~(FrameLogged | FrameMetered);
    if (Open->Flags & FrameSlice)
      Open->Flags |= FrameUncounted;
    else if (Open->is(ScopeKind::Compile) || Open->is(ScopeKind::Wait))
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
    if (L)
      adoptInChild(*L);
    else if ((L = IdleLanes))
      IdleLanes = L->NextIdle;
    else if (!(L = makeLane()))
      return nullptr;
    pid_t Thread = gettid();
    L->Records.handOver(L->Number, Thread, ++ThreadCount);
    L->Closing.handOver(L->Number, Thread, ThreadCount);
  }
  ThisThread.Current = L;
  KeepErrno Keep;
  if (HasExitKey)
    pthread_setspecific(ExitKey, L);
  return L;
}

} // namespace tasktrail::rt

// A lane's slow paths: more scopes, more task numbers, and a stage's share.

#include "core/Lane.h"
#include "base/Loss.h"
#include "core/Stages.h"
#include "log/Log.h"
#include "log/Numbers.h"

namespace tasktrail::rt {

using namespace format;

bool Lane::growScopes() {
  size_t Depth = Top - Bottom;
  if (!ScopeMemory.extend(std::max(ScopeMemory.Size, 32 * sizeof(Scope))))
    return false;
  Bottom = reinterpret_cast<Scope *>(ScopeMemory.Data);
  Top = Bottom + Depth;
  Ceiling = Bottom + ScopeMemory.Size / sizeof(Scope) - 1;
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
  TASKTRAIL_ASSERT(Stage < stageCount());
  sealShare(Stage);
  Shares[Stage] = &Discarded;
  // Discarded is reused, and its latest bucket may be full.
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

} // namespace tasktrail::rt

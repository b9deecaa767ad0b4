// The rows are searched sixteen times a lap, while their threads change them. A
// wrong answer only spares a chunk, or lets go of one whose job is moving.

#include "log/LongJobs.h"
#include "base/Listeners.h"
#include "base/Memory.h"
#include "internal/log_rows.h"
#include "log/Numbers.h"

namespace tasktrail::rt {

using namespace format;

namespace {
struct WatchedTable {
  const char *First, *End;
};
} // namespace

static Buffer WatchedTables TASKTRAIL_GUARDED;
static uint64_t LongJobs[1024] TASKTRAIL_GUARDED;
static size_t LongJobCount TASKTRAIL_GUARDED;
/// Later jobs were too young for the last search.
static uint64_t YoungestLongJob TASKTRAIL_GUARDED;
static uint64_t NextSearch TASKTRAIL_GUARDED;

static void forgetLongJobs() TASKTRAIL_NEEDS_LOCK {
  WatchedTables.Size = NextSearch = 0;
}
TASKTRAIL_LISTEN(LogBegun, forgetLongJobs);

/// A fork may have caught the buffer as it moved.
static void forgetParentTables() TASKTRAIL_NEEDS_LOCK { WatchedTables = {}; }
TASKTRAIL_LISTEN(Forked, forgetParentTables);

void watchTable(const ChunkHeader &Rows, uint32_t Size) {
  const auto *Start = reinterpret_cast<const char *>(&Rows);
  if (char *Room = WatchedTables.extend(sizeof(WatchedTable)))
    new (Room) WatchedTable{Start + sizeof(Rows), Start + Size};
}

__attribute__((no_sanitize("thread"))) static void
searchRows(WatchedTable Table) TASKTRAIL_NEEDS_LOCK {
  const auto &Chunk = reinterpret_cast<const ChunkHeader *>(Table.First)[-1];
  const char *End =
      Table.First + __atomic_load_n(&Chunk.Used, __ATOMIC_ACQUIRE);
  for (const char *At = Table.First; At < End && End <= Table.End;) {
    const auto *Open = reinterpret_cast<const ScopeRow *>(At);
    const auto *Live = reinterpret_cast<const CoroutineRow *>(At);
    uint64_t Word = 0;
    if (Open->Header.Kind == RowKind::Scope && Open->StartTicks)
      Word = Open->Token[1];
    if (Live->Header.Kind == RowKind::Coroutine && Live->Frame)
      Word = Live->Token[1];
    // Not job(), which a sanitizer would watch.
    uint64_t Job = Word >> 20;
    if (Job && Job <= YoungestLongJob && LongJobCount != std::size(LongJobs))
      LongJobs[LongJobCount++] = Job;
    At += Open->Header.Size ? Open->Header.Size : sizeof(uint64_t);
  }
}

bool concernsLongJob(const JobFilter &Jobs, uint64_t Overwritten) {
  if (!Jobs.Greatest)
    return false;
  if (Overwritten >= NextSearch || Jobs.Greatest > YoungestLongJob) {
    NextSearch = Overwritten + Process.Given.MaxSize / 16;
    YoungestLongJob = (Jobs.Greatest + nextJobNumber()) / 2;
    LongJobCount = 0;
    for (size_t At = 0; At != WatchedTables.Size; At += sizeof(WatchedTable))
      searchRows(loadBytes<WatchedTable>(WatchedTables.Data + At));
  }
  for (size_t Index = 0; Index != LongJobCount; ++Index)
    if (Jobs.mayHold(LongJobs[Index]))
      return true;
  return false;
}

} // namespace tasktrail::rt

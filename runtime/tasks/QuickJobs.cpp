// The job's record, its row and its scope are each finished before the next is
// begun, which keeps few values alive at a time.

#include "tasks/QuickJobs.h"
#include "core/LaneGuard.h"
#include "tasks/Slices.h"
#include "tasks/Tasks.h"
#include "tasks/Traces.h"
#include "tasks/Until.h"

namespace tasktrail::rt {

/// The most that a name and a group may take. They then fit a row, and leave a
/// record's length at one byte.
constexpr size_t ShortTexts = sizeof(JobRow::Name);
constexpr size_t JobRecordRoom = 2 + 127;

/// A record::Job, by hand. It ends before the fields that are null.
[[gnu::always_inline]] static inline void
logJob(Stream &To, const JobCall &Call, const JobRow &Row, uint64_t Job) {
  RecordWriter Out(To, record::Job::Tag);
  uint8_t *Fields = ++Out.Out;
  Out.time(Row.StartTicks).next(Row.Task, To.Last.Task).nextJob(Job);
  Out.number(Row.Site).text(Call.Name);
  if (TASKTRAIL_UNLIKELY(Call.Group))
    Out.text(*Call.Group);
  TASKTRAIL_ASSERT(Out.Out - Fields < 0x80);
  Fields[-1] = static_cast<uint8_t>(Out.Out - Fields);
}

[[gnu::always_inline]] static inline bool hasRoomForJob(const Lane &L) {
  return TASKTRAIL_LIKELY(L.Top < L.Ceiling) &&
         TASKTRAIL_LIKELY(L.NextTask != L.EndOfTasks) &&
         TASKTRAIL_LIKELY(L.Records.hasRoom(2 * ShortRecordRoom)) &&
         TASKTRAIL_LIKELY(L.Jobs.hasRoom(JobRecordRoom));
}

[[gnu::always_inline]] static inline bool beginJob(Lane &L,
                                                   const JobCall &Call) {
  Site *Origin = knownSite(Call.Handle);
  Scope &Outer = *L.Top;
  if (TASKTRAIL_UNLIKELY(!Origin) ||
      TASKTRAIL_UNLIKELY(Origin->QuickJobsIn.load(std::memory_order_acquire) !=
                         Process.LogGeneration) ||
      TASKTRAIL_UNLIKELY(Call.Name.size() - 1 >= ShortTexts) ||
      TASKTRAIL_UNLIKELY(Call.Group &&
                         Call.Name.size() + Call.Group->Size > ShortTexts) ||
      TASKTRAIL_UNLIKELY(Outer.Task.job() | L.ThreadJob) ||
      TASKTRAIL_UNLIKELY((Outer.Flags & (ScopeSlice | ScopeMetered)) !=
                         ScopeSlice) ||
      TASKTRAIL_UNLIKELY(Call.Stack > Outer.Frame.Stack) || !hasRoomForJob(L))
    return false;
  Token Task = describeTask(*Origin, Outer.Task, 0, 0,
                            Token::IsJob | flagsOfJob(*Origin));
  StageRow *Share = L.Rows.Shares[Task.stage()].Totals;
  if (TASKTRAIL_UNLIKELY(!Task.stage() || !Share))
    return false;
  JobRow *Row = L.Rows.tryFindFreeJobRow();
  if (TASKTRAIL_UNLIKELY(!Row))
    return false;
  auto [Job, Slot] = openJob(L);
  if (TASKTRAIL_UNLIKELY(!Slot))
    return false;
  Slot->setTrace(newTraceOf(Job));
  Slot->Row = Row;
  Slot->RowGeneration = Process.LogGeneration;
  ++Share->Spawned;
  ++Share->Started;

  Task = {L.NextTask++, Task.stage(), Job, Task.flags()};
  Scope &Slice = *++L.Top;
  Slice.Task = Task = Task.withScopedStage(Slice.below().Task.scopedStage());
  Slice.Flags = scopeFlagsOfJob(*Origin) | ScopeSlice | ScopeLogged;
  Slice.Origin = Origin;
  if (TASKTRAIL_LIKELY(Call.Canary))
    Slice.Frame.tieTo(Call.Stack, Call.Canary, Call.ReturnSlot);
  else
    Slice.Frame = Slice.below().Frame;
  uint64_t Now = L.now(readCycles());
  stampSlice(Slice, Task, Now);

  Row->NameSize = static_cast<uint32_t>(Call.Name.size());
  copyBytesInline(Row->Name, Call.Name.data(), Call.Name.size());
  Row->Site = Origin->Number;
  Row->Task = Task.task();
  Row->StartTicks = Now;
  Row->Holds = 1;
  __atomic_store_n(&Row->Job, Job, __ATOMIC_RELEASE);
  logJob(L.Jobs, Call, *Row, Job);

  OpenChunk &To = L.Records;
  {
    RecordWriter Out(To);
    encodeSpawn(Out, Slice.Origin->Number, Slice.below().Task.task(),
                Slice.Task, Slice.Start);
  }
  if (TASKTRAIL_LIKELY(Slice.Task.task() == To.Last.Task + 1)) {
    ++To.Last.Task;
    ++To.Last.OpenSlices;
    RecordWriter(To, format::TagEnterNext).number(0);
  } else {
    logSliceStart(To, Slice, SliceStart::Call);
  }
  if (TASKTRAIL_UNLIKELY(Slice.Task.is(Token::JobHasUntil)))
    rememberOutside(Slice.Task.job(), *Slice.Origin, Slice.below().Task);
  return true;
}

tasktrail_mark tryBeginJob(const JobCall &Call) {
  tasktrail_mark Mark = 0;
  tryQuickly([&](Lane &L) __attribute__((always_inline)) {
    if (TASKTRAIL_LIKELY(beginJob(L, Call)))
      Mark = L.depth();
    return true;
  });
  return Mark;
}

} // namespace tasktrail::rt

// Pushes and pops scopes, which is where time is charged to tasks.
//
// A slice's run time is its length less the slices nested in it. Each scope
// adds up what ran above it, and an inner scope passes its sum down when it
// ends.

#ifndef TASKTRAIL_RUNTIME_TASKS_SLICES_H
#define TASKTRAIL_RUNTIME_TASKS_SLICES_H

#include "core/Lane.h"
#include "tasks/Workers.h"

namespace tasktrail::rt {

/// Whether a slice is a call of the task's callable, or else how it goes on.
enum class SliceStart : uint32_t {
  Call,
  Resumption,
  /// A coroutine goes on. Added to this is the site that it was suspended at.
  Wake,
};
inline SliceStart wakeAt(uint32_t Site) {
  return SliceStart(static_cast<uint32_t>(SliceStart::Wake) + Site);
}

[[gnu::always_inline]] inline void stampSlice(Scope &Slice, Token Own,
                                              uint64_t Now) {
  Slice.Start = Now;
  Slice.Nested = Slice.Compiled = 0;
  Slice.show(Own, Now);
}

/// Logs the start of a slice that has been stamped. There is room for it.
void logSliceStart(OpenChunk &To, Scope &Slice, SliceStart How);
/// The same, with the shortest form inline.
[[gnu::always_inline]] inline void logSliceStart(OpenChunk &To, Scope &Slice,
                                                 SliceStart How, Token Own,
                                                 uint64_t Now) {
  if (TASKTRAIL_UNLIKELY(How != SliceStart::Call ||
                         Own.task() != To.Last.Task + 1 ||
                         Own.job() != To.Last.Job))
    return logSliceStart(To, Slice, How);
  Slice.Flags |= ScopeLogged;
  ++To.Last.OpenSlices;
  To.Last.Task = Own.task();
  RecordWriter(To, format::TagEnterNext).time(Now);
}

/// pushSlice, for tryQuickly. With a Hook, the slice is tied to its caller.
[[gnu::always_inline]] inline bool tryPushSlice(Lane &L, Token Task,
                                                SliceStart How, uint16_t Flags,
                                                const HookCall *Hook) {
  if (TASKTRAIL_UNLIKELY(!Task.stage()))
    return false;
  StageRow *Share = L.Rows.Shares[Task.stage()].Totals;
  if (TASKTRAIL_UNLIKELY(!Share ||
                         Task.flags() & (Token::Profiled | Token::EntryFlags)))
    return false;
  if (isForeignToThread(L, Task))
    return false;
  Scope &Outer = *L.Top;
  if (TASKTRAIL_UNLIKELY(&Outer >= L.Ceiling) ||
      TASKTRAIL_UNLIKELY(Outer.Flags & ScopeMetered) ||
      TASKTRAIL_UNLIKELY(Hook && !Outer.Frame.mayEnclose(*Hook)) ||
      TASKTRAIL_UNLIKELY(Task.task() && !L.Records.hasRoom(ShortRecordRoom)))
    return false;
  Share->Started += How == SliceStart::Call;
  Scope &Slice = *++L.Top;
  Slice.Task = Task;
  Slice.Flags = Flags | ScopeSlice;
  if (Hook)
    Slice.Frame.tieTo(*Hook);
  else
    Slice.Frame = Outer.Frame;
  uint64_t Now = L.now(readCycles());
  stampSlice(Slice, Task, Now);
  if (!Task.task())
    return true;
  if (Hook)
    logSliceStart(L.Records, Slice, How, Task, Now);
  else
    logSliceStart(L.Records, Slice, How);
  return true;
}
/// The same with no Hook, and not inlined.
bool tryPushSlice(Lane &L, Token Task, SliceStart How, uint16_t Flags);

/// The counter for the stage's latest slice. Null if its group has no row yet.
inline uint64_t *latestBucketOf(const LaneRows::Share &Of) {
  unsigned Latest = Of.Totals->LatestBucket;
  uint64_t *Group = Of.Slices->groupOf(Latest);
  return Group ? Group + Histogram::placeOf(Latest) : nullptr;
}

/// Adds a slice that has ended to a stage's totals.
[[gnu::always_inline]] inline void chargeSlice(StageRow &Share,
                                               uint64_t &LatestBucket,
                                               const Scope &Slice,
                                               uint64_t Elapsed) {
  // A store whose address waits for the clock stalls the processor for about as
  // long as the read took. So each slice counts the one before it.
  ++LatestBucket;
  TASKTRAIL_ASSERT(Elapsed >= Slice.Nested + Slice.Compiled);
  uint64_t Run = Elapsed - Slice.Nested;
  Share.LatestBucket = format::histogramBucket(Run) + 1;
  // Each compile went into the stage's run time as it ended.
  Share.RunTicks += Run - Slice.Compiled;
  if (TASKTRAIL_UNLIKELY(Run > Share.MaxTicks))
    Share.MaxTicks = Run;
}

/// Whether the short record says all about the end of the top scope.
inline bool fitsShortLeave(const Lane &L) {
  return L.Records.Last.OpenSlices && L.Records.hasRoom(ShortRecordRoom);
}
[[gnu::always_inline]] inline void logShortLeave(Lane &L, uint64_t Now) {
  --L.Records.Last.OpenSlices;
  RecordWriter(L.Records, format::TagLeave).time(Now);
}

/// popScope, for tryQuickly, if the top scope is a slice with these flags,
/// and any of the Optional ones.
[[gnu::always_inline]] inline bool tryPopSlice(Lane &L, uint16_t Flags,
                                               uint16_t Optional = 0) {
  Scope &Slice = *L.Top;
  const LaneRows::Share &Share = L.Rows.Shares[Slice.Task.stage()];
  bool Logged = Slice.Flags & ScopeLogged;
  if (TASKTRAIL_UNLIKELY((Slice.Flags & ~(ScopeLogged | Optional)) !=
                             (Flags | ScopeSlice) ||
                         Slice.below().Flags & (ScopeMetered | ScopeOrphaned) ||
                         !Share.Totals || (Logged && !fitsShortLeave(L))))
    return false;
  uint64_t *Bucket = latestBucketOf(Share);
  if (TASKTRAIL_UNLIKELY(!Bucket))
    return false;
  uint64_t Now = L.now(readCycles());
  uint64_t Elapsed = Now - Slice.Start;
  chargeSlice(*Share.Totals, *Bucket, Slice, Elapsed);
  (L.Top = &Slice.below())->addNested(Elapsed);
  if (Logged)
    logShortLeave(L, Now);
  else
    L.requireFullLeaves();
  Slice.hide();
  return true;
}

/// Makes the scope that was just pushed an inner scope of the current slice.
[[gnu::always_inline]] inline void
startInnerScope(Lane &L, Scope &Open, ScopeKind Kind, uint16_t Flags) {
  Open.Task = Open.below().Task;
  Open.Flags = Flags | (Open.below().Flags & ScopeInherited);
  Open.Kind = Kind;
  Open.Frame = Open.below().Frame;
  Open.Nested = Open.Compiled = 0;
  Open.DataStart = Open.DataEnd = static_cast<uint32_t>(L.ScopeData.Size);
}

/// Ends the top scope, an inner one that has been charged.
[[gnu::always_inline]] inline void dropInnerScope(Lane &L) {
  Scope &Open = *L.Top--;
  L.Top->addNested(Open.Nested);
  L.ScopeData.Size = Open.DataStart;
  Open.hide();
}

// The functions that push return null if there is no memory.

Scope *pushSlice(Lane &L, Token Task, SliceStart How, uint16_t Flags);
/// Opens an inner scope of the current slice.
Scope *pushInnerScope(Lane &L, ScopeKind Kind, uint16_t Flags);
/// Makes the task current: in a slice of its own, unless that would take its
/// time away from its own compile, or there is no task on either side.
Scope *pushResumption(Lane &L, Token Task, uint16_t Flags,
                      SliceStart How = SliceStart::Resumption);

/// Ends the top scope.
void popScope(Lane &L);
/// Ends the scope at this depth and those above, and any orphans then on top.
void popTo(Lane &L, tasktrail_mark Depth);

/// The depth of the highest scope with the flag, or 0.
inline tasktrail_mark findScope(Lane &L, ScopeFlags Flag) {
  Scope *Found = L.Top;
  while (Found != L.Bottom && !(Found->Flags & Flag))
    --Found;
  return L.markOf(Found);
}

/// Counts the compiles from this depth up, which a suspension is about to end.
void countCutCompiles(Lane &L, tasktrail_mark Depth);

/// Goes on under another task, in the top scope.
void replaceTask(Lane &L, Token Task);

/// Makes the top scope, in which a task's coroutine is being created, a slice.
void startCreatedTask(Lane &L);

/// Starts counting the current slice if it was not, as a compile needs.
void countCurrentSlice(Lane &L);

} // namespace tasktrail::rt

#endif

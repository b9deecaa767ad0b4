// The general way to push and pop, for whatever the inline attempts refuse.

#include "tasks/Slices.h"
#include "base/Listeners.h"
#include "base/Loss.h"
#include "core/LaneGuard.h"
#include "profiling/Sampler.h"
#include "profiling/Usage.h"
#include "tasks/Jobs.h"

namespace tasktrail::rt {

static void startSliceClock(Lane &L, Scope &Slice, SliceStart How) {
  // Finding room may take a while, which is not the task's time.
  bool Logged = Slice.Task.task() && L.reserve(ShortRecordRoom);
  L.showTop();
  stampSlice(Slice, Slice.Task, L.now());
  if (Logged)
    logSliceStart(L.Records, Slice, How);
}

Scope *pushSlice(Lane &L, Token Task, SliceStart How, uint16_t Flags) {
  if (Gate.QuickFor.load(std::memory_order_relaxed) &&
      tryPushSlice(L, Task, How, Flags))
    return L.Top;
  bool StartsThread = Task.is(Token::StartsThread) && !L.depth();
  Task = Task.withoutEntryFlags();
  if (StartsThread)
    beginThreadTask(L, Task);
  else if (isForeignToThread(L, Task))
    noteForeignTask(L, Task, Task.is(Token::IsJob) && How == SliceStart::Call);
  if (!L.push())
    return nullptr;
  Scope &Slice = *L.Top;
  Slice.Task = Task;
  Slice.Frame = Slice.below().Frame;
  Slice.Flags = Flags | ScopeSlice;
  if (isPaused()) {
    Slice.Flags |= ScopeUncounted;
    Slice.Start = L.now();
  } else {
    startRunIfBuffered();
    L.share(Task.stage()).Started += How == SliceStart::Call && Task.stage();
    if (Task.is(Token::Profiled)) {
      Slice.Flags |= ScopeProfiled;
      armSampler(L);
    }
    startSliceClock(L, Slice, How);
  }
  if ((Slice.Flags | Slice.below().Flags) & ScopeMetered)
    meterSliceStart(L, Slice);
  return &Slice;
}

static void logFullLeave(Lane &L, const Scope &Slice, uint64_t Now) {
  Stream &Out = L.Records.reserve(ShortRecordRoom) ? L.Records : L.Closing;
  if (!Out.reserve(ShortRecordRoom)) {
    L.dropRecord();
    return;
  }
  uint64_t Job = Slice.Task.job();
  bool OtherJob = Job != Out.Last.Job;
  RecordWriter Writer(Out, format::TagLeaveFull |
                               (OtherJob ? format::TagOtherJob : 0));
  Writer.time(Now);
  if (OtherJob)
    Writer.otherJob(Job);
  Writer.next(Slice.Task.task(), Out.Last.Task)
      .number(Now - Slice.Start)
      .number(Slice.Nested);
}

/// Charges the top scope, a slice whose usage has been settled.
static void endSlice(Lane &L) {
  Scope &Slice = *L.Top;
  uint64_t Now = L.now();
  uint64_t Elapsed = Now - Slice.Start;
  Slice.below().addNested(Elapsed);
  if (Slice.Flags & ScopeUncounted)
    return L.requireFullLeaves();
  const LaneRows::Share &Share = L.Rows.share(Slice.Task.stage());
  if (!latestBucketOf(Share))
    L.Rows.openHistogramGroup(Slice.Task.stage());
  chargeSlice(*Share.Totals, *latestBucketOf(Share), Slice, Elapsed);
  if (Slice.Flags & ScopeLogged && fitsShortLeave(L))
    return logShortLeave(L, Now);
  L.requireFullLeaves();
  if (Slice.Flags & ScopeLogged)
    logFullLeave(L, Slice, Now);
}

Scope *pushResumption(Lane &L, Token Task, uint16_t Flags, SliceStart How) {
  bool StaysInSlice = !Task.stage() || L.Top->Flags & ScopeInCompile;
  if (!StaysInSlice || !Task.isSameTask(L.Top->Task))
    return pushSlice(L, Task, How, Flags);
  Scope *Open = pushInnerScope(L, ScopeKind::Plain, Flags);
  if (Open)
    Open->Task = Task;
  return Open;
}

void popScope(Lane &L) {
  TASKTRAIL_ASSERT(L.depth());
  Scope &Top = *L.Top;
  if (Top.Flags & ScopeSlice) {
    if ((Top.Flags | Top.below().Flags) & ScopeMetered)
      meterSliceEnd(L, Top);
    endSlice(L);
    if (Top.Flags & ScopeClosesJob)
      closeJob(&L, Top.Task.job());
    Top.hide();
    --L.Top;
  } else {
    if (Top.isTimed())
      Top.Before.Charge(L);
    dropInnerScope(L);
  }
  Top.Row->Site = 0;
}

void popTo(Lane &L, tasktrail_mark Depth) {
  while (L.depth() >= Depth || L.Top->Flags & ScopeOrphaned)
    popScope(L);
}

static void popAll() { popTo(*ThisThread.Current, 1); }
TASKTRAIL_LISTEN(ThreadEnding, popAll);

/// Ends the scopes of tasktrail::Job objects that other threads have destroyed.
static void dropClosedJobs() {
  Lane &L = *ThisThread.Current;
  for (Scope *Open = L.Top; Open != L.Bottom; --Open)
    if (Open->Flags & ScopeClosesJob && !isJobOpen(Open->Task.job()))
      Open->Flags |= ScopeOrphaned;
  popTo(L, L.depth() + 1);
}
TASKTRAIL_LISTEN(LaneSummoned, dropClosedJobs);

void countCutCompiles(Lane &L, tasktrail_mark Depth) {
  for (Scope *Open = L.Top; L.markOf(Open) >= Depth; --Open)
    if (Open->is(ScopeKind::Compile))
      countLoss(Loss::CompileCut);
}

void replaceTask(Lane &L, Token Task) {
  if (Task.isSameTask(L.Top->Task)) {
    L.Top->Task = Task;
    return;
  }
  uint16_t Flags = L.Top->Flags & ScopeOfCoroutine;
  Anchor Frame = L.Top->Frame;
  popScope(L);
  if (Scope *Open = pushResumption(L, Task, Flags))
    Open->Frame = Frame;
}

void startCreatedTask(Lane &L) {
  Token Task = L.Top->Task;
  Anchor Frame = L.Top->Frame;
  popScope(L);
  pushSlice(L, Task, SliceStart::Resumption, 0)->Frame = Frame;
}

void countCurrentSlice(Lane &L) {
  Scope &Slice = L.Top->slice();
  if (!(Slice.Flags & ScopeUncounted) || &Slice == L.Bottom)
    return;
  uint64_t UncountedSince = Slice.Start;
  Slice.Flags &= ~ScopeUncounted;
  L.requireFullLeaves();
  startSliceClock(L, Slice, SliceStart::Resumption);
  Slice.below().addNested(Slice.Start - UncountedSince);
  for (Scope *Open = L.Top; Open >= &Slice; --Open)
    Open->Row->NestedTicks = Open->Nested = 0;
}

} // namespace tasktrail::rt

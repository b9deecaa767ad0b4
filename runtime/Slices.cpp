// Implements the parts of Slices.h that are not on the hottest path.

#include "Slices.h"
#include "Compiles.h"
#include "Jobs.h"

namespace tasktrail::rt {

static void startSliceClock(Lane &L, Frame &Slice, SliceStart How) {
  // Finding room may take a while, which is not the task's time.
  bool Logged = Slice.Task.task() && L.reserve(RecordRoom);
  stampSlice(L, Slice, How, Logged, L.now());
}

Frame *pushSlice(Lane &L, Token Task, SliceStart How, uint16_t Flags) {
  if (!L.push())
    return nullptr;
  Frame &Slice = *L.Top;
  Slice.Task = Task;
  Slice.Flags = Flags | FrameSlice;
  if (isPaused()) {
    Slice.Flags |= FrameUncounted;
    Slice.Start = L.now();
  } else {
    startRunIfHeld();
    L.share(Task.stage()).Started += How == SliceStart::Call && Task.stage();
    if (Task.is(Token::Profiled)) {
      Slice.Flags |= FrameProfiled;
      armSampler(L.Sampler);
    }
    startSliceClock(L, Slice, How);
  }
  if ((Slice.Flags | Slice.below().Flags) & FrameMetered)
    meterSliceStart(L, Slice);
  return &Slice;
}

static void logLeave(Lane &L, const Frame &Slice, uint64_t Now) {
  if (fitsShortLeave(L)) {
    Record(L.Records, Tag::Leave).time(Now);
    return;
  }
  Stream &Out = L.Records.reserve(RecordRoom) ? L.Records : L.Closing;
  if (!Out.reserve(RecordRoom)) {
    L.dropRecord();
    return;
  }
  Record(Out, Tag::LeaveFull)
      .time(Now)
      .difference(Slice.Task.task(), Out.Last.SliceTask)
      .number(Now - Slice.Start)
      .number(Slice.Nested);
}

/// Charges the top frame, a slice whose usage has been settled.
static void endSlice(Lane &L) {
  Frame &Slice = *L.Top;
  uint64_t Now = L.now();
  uint64_t Elapsed = Now - Slice.Start;
  Slice.below().Nested += Elapsed;
  if (Slice.Flags & FrameUncounted)
    return;
  StageTotals &Share = L.share(Slice.Task.stage());
  chargeSlice(isFull(Share) ? L.openShare(Slice.Task.stage()) : Share, Slice,
              Elapsed);
  if (Slice.Flags & FrameLogged) {
    logLeave(L, Slice, Now);
    L.Records.Last.OpenSlice = 0;
  }
}

Frame *pushScope(Lane &L, ScopeKind Kind, uint16_t Flags) {
  Frame *Open = L.push();
  if (!Open)
    return nullptr;
  Open->Task = Open->below().Task;
  Open->Flags = Flags | (Open->below().Flags & FrameInherited);
  Open->Kind = Kind;
  Open->Nested = Open->Compiled = 0;
  Open->HeldStart = Open->HeldEnd = static_cast<uint32_t>(L.Held.Size);
  return Open;
}

Frame *pushResumption(Lane &L, Token Task, uint16_t Flags) {
  bool StaysInSlice = !Task.stage() || L.Top->Flags & FrameInCompile;
  if (!StaysInSlice || !Task.isSameTask(L.Top->Task))
    return pushSlice(L, Task, SliceStart::Resumption, Flags);
  Frame *Open = pushScope(L, ScopeKind::Plain, Flags);
  if (Open)
    Open->Task = Task;
  return Open;
}

void popFrame(Lane &L) {
  Frame &Top = *L.Top;
  if (Top.Flags & FrameSlice) {
    if ((Top.Flags | Top.below().Flags) & FrameMetered)
      meterSliceEnd(L, Top);
    endSlice(L);
    if (Top.Flags & FrameClosesJob)
      closeJob(Top.Task.job());
  } else {
    if (Top.Kind == ScopeKind::Compile)
      endCompile(L);
    else if (Top.Kind == ScopeKind::Wait)
      endWait(L);
    Top.below().Nested += Top.Nested;
    L.Held.Size = Top.HeldStart;
  }
  --L.Top;
}

void popTo(Lane &L, tasktrail_mark Depth) {
  while (L.depth() >= Depth || L.Top->Flags & FrameOrphaned)
    popFrame(L);
}

void replaceTask(Lane &L, Token Task) {
  if (Task.isSameTask(L.Top->Task)) {
    L.Top->Task = Task;
    return;
  }
  uint16_t Flags = L.Top->Flags & FrameOfCoroutine;
  popFrame(L);
  pushResumption(L, Task, Flags);
}

void countCurrentSlice(Lane &L) {
  Frame &Slice = L.Top->slice();
  if (!(Slice.Flags & FrameUncounted) || &Slice == L.Bottom)
    return;
  uint64_t UncountedSince = Slice.Start;
  Slice.Flags &= ~FrameUncounted;
  startSliceClock(L, Slice, SliceStart::Resumption);
  Slice.below().Nested += Slice.Start - UncountedSince;
  for (Frame *Open = L.Top; Open != &Slice; --Open)
    Open->Nested = 0;
}

} // namespace tasktrail::rt

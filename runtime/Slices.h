// Pushes and pops frames, which is where time is charged to tasks.
//
// A slice's run time is its length less the slices nested in it. Each frame
// adds up what ran above it, and a scope passes its sum down when it ends.

#ifndef TASKTRAIL_RUNTIME_SLICES_H
#define TASKTRAIL_RUNTIME_SLICES_H

#include "Hook.h"

namespace tasktrail::rt {

/// Whether a slice is a call of the task's callable.
enum class SliceStart : uint8_t { Call, Resumption };

/// Sets the slice's start time, in the log too if its task is there.
[[gnu::always_inline]] inline void stampSlice(Lane &L, Frame &Slice,
                                              SliceStart How) {
  uint64_t Task = Slice.Task.task();
  // Finding room may take a while, which is not the task's time.
  bool Logged = Task && L.reserve(RecordRoom);
  uint64_t Now = Slice.Start = L.now();
  Slice.Nested = Slice.Compiled = 0;
  if (!Logged)
    return;
  Slice.Flags |= FrameLogged;
  Previous &Last = L.Records.Last;
  Last.OpenSlice = L.markOf(&Slice);
  if (How == SliceStart::Call && Task == Last.SliceTask + 1) {
    Last.SliceTask = Task;
    Record(L.Records, Tag::EnterNext).time(Now);
  } else {
    Record(L.Records, How == SliceStart::Call ? Tag::Enter : Tag::Resume)
        .time(Now)
        .difference(Task, Last.SliceTask);
  }
}

/// Makes the top frame a slice of the task.
[[gnu::always_inline]] inline void beginSlice(Lane &L, Token Task,
                                              SliceStart How, uint16_t Flags) {
  Frame &Slice = *L.Top;
  Slice.Task = Task;
  Slice.Flags = Flags | FrameSlice;
  if (TASKTRAIL_UNLIKELY(isPaused())) {
    Slice.Flags |= FrameUncounted;
    Slice.Start = L.now();
  } else {
    startRunIfHeld();
    L.share(Task.stage()).Started += How == SliceStart::Call && Task.stage();
    if (TASKTRAIL_UNLIKELY(Task.is(Token::Profiled))) {
      Slice.Flags |= FrameProfiled;
      armSampler(L.Sampler);
    }
    stampSlice(L, Slice, How);
  }
  if (TASKTRAIL_UNLIKELY((Slice.Flags | Slice.below().Flags) & FrameMetered))
    meterSliceStart(L, Slice);
}

void logFullLeave(Lane &L, const Frame &Slice, uint64_t Now);

/// Charges the top frame, a slice whose usage has been settled.
[[gnu::always_inline]] inline void endSlice(Lane &L) {
  Frame &Slice = *L.Top;
  uint64_t Now = L.now();
  uint64_t Elapsed = Now - Slice.Start;
  Slice.below().Nested += Elapsed;
  if (TASKTRAIL_UNLIKELY(Slice.Flags & FrameUncounted))
    return;

  uint64_t Run = Elapsed - Slice.Nested;
  StageTotals &Share = L.share(Slice.Task.stage());
  // Each compile went into the stage's run time as it ended.
  Share.RunTicks += Run - Slice.Compiled;
  Share.MaxTicks = std::max(Share.MaxTicks, Run);
  if (TASKTRAIL_UNLIKELY(++Share.Histogram[format::histogramBucket(Run)] ==
                         UINT32_MAX))
    L.openShare(Slice.Task.stage());

  if (!(Slice.Flags & FrameLogged))
    return;
  Previous &Last = L.Records.Last;
  if (!Slice.Nested && L.Records.reserve(RecordRoom) &&
      Last.OpenSlice == L.markOf(&Slice))
    Record(L.Records, Tag::Leave).time(Now);
  else
    logFullLeave(L, Slice, Now);
  Last.OpenSlice = 0;
}

// The functions that push return null if there is no memory.

Frame *pushSlice(Lane &L, Token Task, SliceStart How, uint16_t Flags);
/// Opens a scope within the current slice.
Frame *pushScope(Lane &L, ScopeKind Kind, uint16_t Flags);
/// Makes the task current: in a slice of its own, unless that would take its
/// time away from its own compile, or there is no task on either side.
Frame *pushResumption(Lane &L, Token Task, uint16_t Flags);

/// Ends the top frame.
void popFrame(Lane &L);
/// Ends the frame at this depth and those above, and any orphans then on top.
void popTo(Lane &L, tasktrail_mark Depth);

/// The same, for the hot hooks.
[[gnu::always_inline]] inline void leaveTo(Lane &L, tasktrail_mark Depth) {
  constexpr uint16_t Harmless = FrameLogged | FrameOfCoroutine;
  Frame &Top = *L.Top;
  if (TASKTRAIL_LIKELY(L.markOf(&Top) == Depth &&
                       (Top.Flags & ~Harmless) == FrameSlice &&
                       !(Top.below().Flags & (FrameMetered | FrameOrphaned)))) {
    endSlice(L);
    --L.Top;
  } else {
    popTo(L, Depth);
  }
}

/// The depth of the highest frame with the flag, or 0.
inline tasktrail_mark findFrame(Lane &L, FrameFlags Flag) {
  Frame *Found = L.Top;
  while (Found != L.Bottom && !(Found->Flags & Flag))
    --Found;
  return L.markOf(Found);
}

/// Goes on under another task, in the top frame.
void replaceTask(Lane &L, Token Task);

/// Starts counting the current slice if it was not, as a compile needs.
void countCurrentSlice(Lane &L);

} // namespace tasktrail::rt

#endif

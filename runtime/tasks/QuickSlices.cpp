// The parts of Slices.h that are too long to inline, and too frequent to be
// built for size.

#include "tasks/Slices.h"

namespace tasktrail::rt {

void logSliceStart(OpenChunk &To, Scope &Slice, SliceStart How) {
  using namespace format;
  Previous &Last = To.Last;
  Slice.Flags |= ScopeLogged;
  ++Last.OpenSlices;
  uint64_t Task = Slice.Task.task(), Job = Slice.Task.job();
  uint64_t Step = Task - std::exchange(Last.Task, Task);
  RecordWriter Out(To);
  Out.time(Slice.Start);
  if (Job != Last.Job)
    Out.flag(TagOtherJob).otherJob(Job);
  if (How == SliceStart::Call && Step == 1) {
    Out.flag(TagEnterNext);
    return;
  }
  if (How < SliceStart::Wake) {
    Out.flag(How == SliceStart::Call ? TagEnter : TagResume);
    Out.number(zigzag(Step));
    return;
  }
  uint32_t Site =
      static_cast<uint32_t>(How) - static_cast<uint32_t>(SliceStart::Wake);
  uint64_t Resumer = Slice.below().Task.task();
  if (!Step && !Resumer) {
    Out.flag(TagWakeAgain).number(Site);
    return;
  }
  Out.flag(TagWake).number(zigzag(Step)).number(Site);
  Out.number(Resumer ? zigzag(Resumer - Task) + 1 : 0);
}

bool tryPushSlice(Lane &L, Token Task, SliceStart How, uint16_t Flags) {
  return tryPushSlice(L, Task, How, Flags, nullptr);
}

Scope *pushInnerScope(Lane &L, ScopeKind Kind, uint16_t Flags) {
  Scope *Open = L.push();
  if (Open)
    startInnerScope(L, *Open, Kind, Flags);
  return Open;
}

} // namespace tasktrail::rt

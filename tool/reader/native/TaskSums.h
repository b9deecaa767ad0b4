// How a task's records add up to its figures, for a log that is read whole and
// for one that is followed alike.

#ifndef TASKTRAIL_READER_NATIVE_TASKSUMS_H
#define TASKTRAIL_READER_NATIVE_TASKSUMS_H

#include "reader/native/Counters.h"
#include "reader/native/OpenWork.h"
#include "support/Excess.h"

namespace tasktrail::native {

inline records::Times timesOf(const ChunkFile &File,
                              const stored::Compile &Read) {
  records::Times Added;
  Added.CompileCount = 1;
  Added.CompileNs = File.nanoseconds(Read.Own);
  Added.RecompileNs = Read.Recompile ? Added.CompileNs : 0;
  return Added;
}

inline records::Times timesOf(const ChunkFile &File,
                              const stored::CompileWait &Read) {
  records::Times Added;
  Added.CompileWaitNs = File.nanoseconds(Read.Waited);
  return Added;
}

inline void addCompiles(records::Times &To, const records::Times &Added) {
  To.CompileNs += Added.CompileNs;
  To.CompileCount += Added.CompileCount;
  To.RecompileNs += Added.RecompileNs;
  To.CompileWaitNs += Added.CompileWaitNs;
}

inline records::Usage usageOf(const stored::Usage &Read) {
  return {Read.CpuNs, Read.VoluntarySwitches, Read.InvoluntarySwitches,
          Read.MinorFaults, Read.MajorFaults};
}

inline void addUsage(records::Usage &To, const records::Usage &Added) {
  To.CpuNs += Added.CpuNs;
  To.VoluntarySwitches += Added.VoluntarySwitches;
  To.InvoluntarySwitches += Added.InvoluntarySwitches;
  To.MinorFaults += Added.MinorFaults;
  To.MajorFaults += Added.MajorFaults;
}

/// A slice that waits for its task to be delivered.
struct KeptSlice : stored::Slice {
  uint32_t Thread = 0;
  bool Running = false;
};

/// What few tasks have.
struct RareSums {
  records::Times Compiles;
  records::Usage Used;
  CounterSums Counters;
  uint64_t BlockedTicks = 0;
};

/// What every task has, so far.
struct TaskSums {
  stored::Spawn Spawned;
  uint64_t FirstBegin = UINT64_MAX, LastEnd = 0, Run = 0, Slices = 0;
  uint32_t SpawnThread = 0;
  bool HasSpawn = false, Running = false, Failed = false;

  void addSlice(const stored::Slice &Read, bool StillOpen) {
    ++Slices;
    FirstBegin = std::min(FirstBegin, Read.Begin);
    LastEnd = std::max(LastEnd, Read.End);
    Run += Read.run();
    Running |= StillOpen;
  }
};

/// Fills in all but the Spawn part of Whole, which must be set, and Threads and
/// Worker. More may be null, and so may AtEnd if the task is known to be over.
/// Whether a task that never ran is Pending is left to the caller.
LLVM_ATTRIBUTE_ALWAYS_INLINE void
fillFigures(records::Task &Whole, const TaskSums &Sums, const RareSums *More,
            const ChunkFile &File, const OpenWork *AtEnd) {
  using records::WorkState;
  static constexpr records::Times NoCompiles;
  static_cast<records::Times &>(Whole) = More ? More->Compiles : NoCompiles;
  Whole.Slices = Sums.Slices;
  Whole.Failed = Sums.Failed;
  Whole.Running = Sums.Running;
  // A compile proves that much run time, even if its slice was lost.
  Whole.RunNs = std::max(File.nanoseconds(Sums.Run),
                         Whole.CompileNs + Whole.CompileWaitNs);
  // Two processors' counters may differ by a few ticks.
  uint64_t Start = std::min(Sums.Spawned.Ticks, Sums.FirstBegin);
  Whole.WallNs = Sums.Slices ? File.nanoseconds(Sums.LastEnd - Start) : 0;
  if (Sums.Slices && Sums.HasSpawn)
    Whole.QueueNs = File.nanoseconds(Sums.FirstBegin - Start);
  else
    Whole.QueueNs.reset();
  Whole.Used.reset();
  if (Whole.Profiled)
    Whole.Used = More ? More->Used : records::Usage();
  Whole.Counters.clear();
  if (More)
    Whole.Counters = More->Counters.Sums;

  uint64_t Number = Sums.Spawned.Task;
  Whole.State = AtEnd ? AtEnd->stateOfTask(Number) : WorkState::Done;
  Whole.BlockedNs = More ? File.nanoseconds(More->BlockedTicks) : 0;
  if (AtEnd && Whole.State != WorkState::Done) {
    Whole.BlockedNs += AtEnd->blockedNs(Number);
    if (!Sums.Running && Sums.Slices)
      Whole.WallNs = excess(AtEnd->EndNs, Whole.TimeNs);
  }
  Whole.BlockedNs = std::min(Whole.BlockedNs, Whole.RunNs);
  if (Sums.Running && Whole.State != WorkState::Blocked)
    Whole.State = WorkState::Running;
}

} // namespace tasktrail::native

#endif

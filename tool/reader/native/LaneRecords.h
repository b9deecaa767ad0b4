// Delivers the lane records that need no assembly.

#ifndef TASKTRAIL_READER_NATIVE_LANERECORDS_H
#define TASKTRAIL_READER_NATIVE_LANERECORDS_H

#include "reader/native/Survey.h"
#include "llvm/ADT/DenseSet.h"

namespace tasktrail::native {

inline records::Spawn spawnRecord(Catalog &Names, const lane::Spawn &Read,
                                  uint32_t Thread) {
  return {Names.record(Read.Task, Read.Job, Read.Ticks),
          Names.task(Read.Parent),
          Names.site(Read.Site),
          Names.stage(Read.Stage),
          Thread,
          Read.Profiled};
}

/// Whether the sink wants a Spawn, Compile, CompileWait, Sample, Event or
/// Artifact.
bool wantsLaneRecords(const Sink &Into);
/// Delivers those. The survey must have found the jobs.
void deliverLaneRecords(ChunkFile &File, Catalog &Names, const Survey &Known,
                        Sink &Into);

/// Adds those of these jobs that it lacks to the catalog.
void findJobs(ChunkFile &File, Catalog &Names,
              const llvm::DenseSet<uint64_t> &Wanted);
void deliverRunningTasks(ChunkFile &File, Catalog &Names, const Survey &Known,
                         Sink &Into);

} // namespace tasktrail::native

#endif

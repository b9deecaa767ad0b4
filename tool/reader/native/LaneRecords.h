// Delivers the lane records that need no assembly.

#ifndef TASKTRAIL_READER_NATIVE_LANERECORDS_H
#define TASKTRAIL_READER_NATIVE_LANERECORDS_H

#include "reader/native/Survey.h"

namespace tasktrail::native {

LLVM_ATTRIBUTE_ALWAYS_INLINE records::Spawn
spawnWithoutJob(Catalog &Names, const stored::Spawn &Read, uint32_t Thread) {
  return {Names.record(Read.Task, /*Job=*/0, Read.Ticks),
          Names.parent(Read.Task, Read.Parent, Read.Job),
          Names.site(Read.Site),
          Names.stage(Read.Stage),
          Thread,
          Read.Profiled};
}

LLVM_ATTRIBUTE_ALWAYS_INLINE records::Spawn
spawnRecord(Catalog &Names, const stored::Spawn &Read, uint32_t Thread) {
  records::Spawn Given = spawnWithoutJob(Names, Read, Thread);
  Given.Job = Names.Jobs.find(Names.jobOf(Read.Task, Read.Job));
  return Given;
}

/// Whether the sink wants anything that deliverLaneRecords gives.
bool wantsLaneRecords(const Sink &Into);
void deliverLaneRecords(ChunkFile &File, Catalog &Names, Survey &Known,
                        Sink &Into);

void deliverRunningTasks(ChunkFile &File, Catalog &Names, const Survey &Known,
                         Sink &Into);

} // namespace tasktrail::native

#endif

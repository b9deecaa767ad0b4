// A job is found by name in the Jobs chunks, which are a small part of a log.
// Each lane chunk's summary then says whether it may hold any of that job.

#include "reader/native/Shortcuts.h"
#include "reader/native/Assembly.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;
using format::ChunkKind;

static bool mayHoldAny(const format::JobFilter &Filter,
                       ArrayRef<uint64_t> SortedJobs) {
  for (const uint64_t *Job = lower_bound(SortedJobs, Filter.Least);
       Job != SortedJobs.end() && *Job <= Filter.Greatest; ++Job)
    if (Filter.mayHold(*Job))
      return true;
  return false;
}

void native::passByOtherJobs(ChunkFile &File, ArrayRef<uint64_t> SortedJobs) {
  File.passBy([&](const Chunk &Each) {
    return Each.Kind == ChunkKind::Lane && Each.Summary &&
           !mayHoldAny(Each.Summary->Jobs, SortedJobs);
  });
}

void native::passByUnselectedChunks(ChunkFile &File, Catalog &Names,
                                    const Sink &Into) {
  const Selection &Query = *Into.query();
  // A task or a job that is kept needs all its records, however early.
  bool ByTime = Query.byTime() && !wantsAssembly(Into) &&
                !Into.wants<records::RunningTask, records::UnfinishedJob>();
  if (ByTime)
    File.passBy([&](const Chunk &Each) {
      return Each.Kind == ChunkKind::Lane && Each.Summary &&
             !Query.keepsTime(*Names.Proc,
                              {0, File.timeOf(Each.Summary->LastTicks)});
    });

  if (Query.byName() || Query.SlowJobs) {
    // The other side of a duplicate is shown too, with its job.
    bool OnlySelected = !Into.wants<records::Duplicate>();
    if (auto Jobs = Names.Jobs.select(Query, OnlySelected))
      passByOtherJobs(File, *Jobs);
  }

  // Of a log that ended, the header has the last time.
  if (File.ended() && !Into.wants<records::Registration, records::Duplicate>())
    File.passBy(
        [](const Chunk &Each) { return Each.Kind == ChunkKind::Registry; });
}

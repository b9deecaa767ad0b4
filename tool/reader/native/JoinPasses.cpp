// Jobs are assembled just as for a listing, but only from the chunks that may
// concern the ones that are sought.

#include "reader/native/JoinPasses.h"
#include "reader/native/Assembly.h"
#include "reader/native/JobDetails.h"
#include "reader/native/LaneRecords.h"
#include "reader/native/Registries.h"
#include "reader/native/Shortcuts.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

static bool mayInheritJobs(const format::FileHeader &Header) {
  return Header.Identity.ParentId && Header.FirstJob > 1;
}

bool native::mayHaveParts(const format::FileHeader &Header) {
  return Header.Traits & format::TraitHasParts || mayInheritJobs(Header);
}

/// Returns whether the log may have any.
static bool prepareForParts(ChunkFile &File, Catalog &Names, Joins &Joined) {
  const format::FileHeader &Header = File.header();
  Joined.addProcess(Names.Proc->Index,
                    {Header.Identity.Id, Header.Identity.ParentId,
                     Header.FirstTask, Header.FirstJob});
  if (Header.Traits & format::TraitHasParts)
    Names.Details = std::make_shared<JobDetails>(File);
  else
    File.passBy([&](const Chunk &Each) {
      return Each.Kind == format::ChunkKind::Lane && Each.Summary &&
             Each.Summary->Jobs.Least >= Header.FirstJob;
    });
  return mayHaveParts(Header);
}

/// Returns whether the log may have any.
static bool prepareForHomes(ChunkFile &File, Catalog &Names, Joins &Joined) {
  std::vector<uint64_t> Sought = Joined.inheritedFrom(Names.Proc->Index);
  if (Joined.seeksLinks())
    Names.Details =
        std::make_shared<JobDetails>(File, [&](uint64_t Job, uint64_t Link) {
          if (Joined.seeksLink(Link))
            Sought.push_back(Job);
        });
  llvm::sort(Sought);
  passByOtherJobs(File, Sought);
  return !Sought.empty();
}

void native::offerJobs(ChunkFile &File, Catalog &Names, Sink &Into) {
  Joins &Joined = *Into.Joined;
  bool SeeksParts = Joined.phase() == Joins::Phase::Parts;
  if (!(SeeksParts ? prepareForParts : prepareForHomes)(File, Names, Joined))
    return;
  Survey::Needs Wanted;
  Wanted.LastUses = Wanted.OpenCompiles = true;
  Survey Known(File, Names, Wanted);
  // A child may have done no more for a job than to register or to report.
  if (SeeksParts && mayInheritJobs(File.header())) {
    deliverRegistrations(File, Names, Into, Known.Counts);
    deliverLaneRecords(File, Names, Known, Into);
  }
  assemble(File, Names, Known, OpenWork(File, Names, Known), Into);
}

// A server may report its current request at each step of it. The name can be
// long, so it is logged again only if it has changed.

#include "tasks/JobDetails.h"
#include "log/Log.h"
#include "tasks/Jobs.h"
#include <utility>

namespace tasktrail::rt {

/// Returns whether the lane has not just logged this name for the job.
static bool isNewName(Lane &L, uint64_t Job, const Text &Name) {
  uint64_t Hash = mixHash(Job, Name.hash());
  return Name.Data && std::exchange(L.DescribedHash, Hash) != Hash;
}

static void logDetail(Lane &L, const Text &Name, const Text &Group,
                      const ValueList &Given) {
  L.write(record::JobDetail{L.now(), L.Top->Task.job(), Name, Group, Given.Link,
                            Given.PartOf});
  static std::atomic<uint32_t> MarkedLog;
  if (!Given.PartOf ||
      MarkedLog.load(std::memory_order_relaxed) == Process.LogGeneration)
    return;
  addLogTrait(format::TraitHasParts);
  MarkedLog.store(Process.LogGeneration, std::memory_order_relaxed);
}

void logLinks(Lane &L, const ValueList &Given) {
  isNewName(L, L.Top->Task.job(), Given.Joined);
  logDetail(L, {}, {}, Given);
}

void describeJob(Lane &L, const Site &Origin, const ValueList &Given) {
  uint64_t Job = L.Top->Task.job();
  LoggedText Name(Given.Joined, Origin.Flags & SitePrivateLabel);
  if (format::JobRow *Row = Name.Shown.Data ? holdJobRow(Job) : nullptr) {
    nameJobRow(*Row, Name.Shown);
    releaseJobRow(*Row);
  }
  bool Renamed = isNewName(L, Job, Given.Joined);
  if (Renamed || Given.GroupParts || Given.Link || Given.PartOf)
    logDetail(L, Renamed ? Name.Shown : Text(), Given.group(), Given);
}

} // namespace tasktrail::rt

// Jobs summed by group or by name, with exact percentiles, in bounded memory.

#ifndef TASKTRAIL_ANALYSIS_JOBGROUPS_H
#define TASKTRAIL_ANALYSIS_JOBGROUPS_H

#include "analysis/Listing.h"

namespace tasktrail {

enum class JobKey : uint8_t { Group, Name };

/// What is kept of one time, such as the wall time, of a group's jobs.
struct Spread {
  uint64_t P10 = 0, P50 = 0, P90 = 0, P99 = 0, Max = 0;
  /// The median of all such jobs is in between, but for 3 samples in 1,000.
  uint64_t MedianAtLeast = 0, MedianAtMost = 0;
};

struct JobGroup {
  std::string Key;
  uint64_t Count = 0, Failed = 0, Unfinished = 0, RunNs = 0, CompileNs = 0;
  Spread Wall, Compile;
  records::Id Slowest;
  /// Some job was cut short, and so may be slower than any other.
  bool CutShort = false;
};

/// All jobs are added before the first group is taken.
class JobGroups {
public:
  explicit JobGroups(JobKey By) : By(By) {}

  void add(const records::Job &Added);
  /// In the order of the keys' bytes. Unset after the last.
  std::optional<JobGroup> next();

private:
  JobKey By;
  Packer Key, Packed;
  RecordSorter Sorted;
  const RecordSorter::Record *Unread = nullptr;
  bool Reading = false;
  /// Of the group that is being taken, ascending. Zero compile times are left
  /// out.
  SpillVector<uint64_t> WallNs, CompileNs;
};

std::unique_ptr<ListingBase> listJobGroups(ListingOptions Options, JobKey By);

} // namespace tasktrail

#endif

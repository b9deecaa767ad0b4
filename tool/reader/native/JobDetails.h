// What was said of jobs after they had begun: names, groups and links.

#ifndef TASKTRAIL_READER_NATIVE_JOBDETAILS_H
#define TASKTRAIL_READER_NATIVE_JOBDETAILS_H

#include "reader/Joins.h"
#include "reader/native/Paged.h"
#include "support/Spill.h"

namespace tasktrail::native {

class ChunkFile;

class JobDetails {
public:
  /// Calls SeeLink with each job that is given a link.
  explicit JobDetails(
      ChunkFile &File,
      llvm::function_ref<void(uint64_t Job, uint64_t Link)> SeeLink = nullptr);

  /// Replaces those of the two that were given later. The new texts last until
  /// the next call.
  void rename(uint64_t Job, std::string_view &Name, std::string_view &Group);
  Joins::Links links(uint64_t Job);

private:
  /// Lanes are not read in order of time, so each value has its own.
  struct Stamped {
    uint64_t Value = 0, Ticks = 0;
  };
  struct Entry {
    /// Offsets in Texts, plus one.
    Stamped Name, Group;
    Stamped Link, PartOf;
  };
  struct Loader;

  PagedTable<Entry, 256> Entries{4 << 20};
  SpillBuffer Texts{4 << 20};
  std::string LatestName, LatestGroup;
};

} // namespace tasktrail::native

#endif

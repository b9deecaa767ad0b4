// The name and group of each job of a log, by its number.

#ifndef TASKTRAIL_READER_NATIVE_JOBNAMES_H
#define TASKTRAIL_READER_NATIVE_JOBNAMES_H

#include "internal/log_rows.h"
#include "reader/native/Cursor.h"
#include "reader/native/JobChunks.h"
#include "reader/native/Paged.h"
#include "support/Spill.h"
#include "tasktrail/records.h"
#include <array>
#include <functional>

namespace tasktrail {
class Selection;
class Sink;
} // namespace tasktrail

namespace tasktrail::native {

class Catalog;
class ChunkFile;

/// Names are read as they are asked for, which many commands never do.
class JobNames {
public:
  JobNames(ChunkFile &File, Catalog &Names, Sink &Into)
      : File(File), Names(Names), Into(Into) {}

  /// For a part of another job, that one. Null for 0, for any other job from
  /// before a fork, and for one whose start is lost.
  /// Unless the sink keeps pointers, only the last two results stay valid.
  const records::JobRef *find(uint64_t Number) {
    if (!Number)
      return nullptr;
    return Number == LatestNumber ? Latest : findAnother(Number);
  }
  /// Whether the job is to be summed up in this log.
  bool has(uint64_t Number);

  /// What find gives for a job whose name a ring has overwritten.
  static const records::JobRef Nameless;

  struct Start {
    uint64_t Ns;
    uint32_t Site;
  };
  /// Set for a job that has its name, but began in the overwritten time.
  std::optional<Start> overwrittenStart(uint64_t Number);

  /// Reads the names now, and returns the numbers of the jobs that the query
  /// may keep, in rising order; or nothing if there are too many to be of use.
  /// With OnlyThose, the other jobs are unknown from then on.
  std::optional<std::vector<uint64_t>> select(const Selection &Query,
                                              bool OnlyThose);

  /// A follower knows its own jobs, and find then asks this.
  std::function<const records::JobRef *(uint64_t)> Followed;

  /// Group and Trace are as in the job's record, and may be empty.
  records::JobRef describe(uint64_t Job, uint64_t Task, uint32_t Site,
                           std::string_view Name, std::string_view Group,
                           std::string_view Trace);

private:
  struct Entry {
    uint64_t Task = 0;
    /// In Texts. The group and the trace follow it, where it has them.
    uint64_t Name = 0;
    uint32_t Site = 0;
    bool Known = false, HasGroup = false, HasTrace = false;
    uint64_t StartTicks = 0;
  };
  struct Recent {
    uint64_t Number = 0;
    records::JobRef Job;
    std::string Name, Group;
  };
  class Loader;

  const Entry *entryOf(uint64_t Number);
  void load(uint64_t Number);
  const records::JobRef *findJoined(uint64_t Number);
  const records::JobRef *findAnother(uint64_t Number);

  ChunkFile &File;
  Catalog &Names;
  Sink &Into;
  bool Loaded = false;
  PagedTable<Entry, 512> Entries{4 << 20};
  SpillBuffer Texts{4 << 20};
  /// Since those two were last emptied.
  uint64_t Added = 0, Lookups = 0;
  /// The chunks that are read when a job of theirs is asked for, and the rest.
  JobChunks Deferred;
  std::vector<size_t> Undeferred;
  /// Read once, since a running program changes them.
  std::vector<format::JobRow> Rows;
  std::vector<char> ChunkBytes;

  uint64_t LatestNumber = 0;
  const records::JobRef *Latest = nullptr;
  /// Job N can only be in the pair at N % Recents.size().
  std::array<std::array<Recent, 2>, 64> Recents;
  /// In place of Recents, if the sink keeps pointers.
  llvm::DenseMap<uint64_t, const records::JobRef *> Kept;
};

} // namespace tasktrail::native

#endif

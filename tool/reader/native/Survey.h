// The first pass over the lanes: it checks and counts them, and learns what the
// second needs to know in advance. Asked for nothing, it takes constant memory.

#ifndef TASKTRAIL_READER_NATIVE_SURVEY_H
#define TASKTRAIL_READER_NATIVE_SURVEY_H

#include "reader/native/Catalog.h"
#include "reader/native/LaneDecoder.h"

namespace tasktrail::native {

/// Tasks are assembled in pages of consecutive numbers.
constexpr unsigned TasksPerPage = 64;

/// A slice that the log has no end of, extended to the last time seen.
struct OpenSlice : lane::Slice {
  lane::Thread On;
};

struct Survey {
  struct Needs {
    /// Adds every job to the catalog.
    bool Jobs = false;
    bool Pages = false;
    bool ProfiledSpawns = false;
    /// Adds every counter to the catalog.
    bool Counters = false;
  };
  static Survey take(ChunkFile &File, Catalog &Names, Needs Wanted);

  records::Census Counts;
  /// By lane, outermost first.
  std::vector<OpenSlice> Open;
  /// For each page, the offset of the last chunk that concerns it.
  llvm::DenseMap<uint64_t, uint64_t> LastUse;
  llvm::DenseMap<uint64_t, lane::Spawn> ProfiledSpawns;
};

} // namespace tasktrail::native

#endif

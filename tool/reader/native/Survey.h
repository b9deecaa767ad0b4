// The first pass over the lanes: it checks and counts them, and learns what the
// later ones need to know in advance.

#ifndef TASKTRAIL_READER_NATIVE_SURVEY_H
#define TASKTRAIL_READER_NATIVE_SURVEY_H

#include "reader/native/Catalog.h"
#include "reader/native/Decoder.h"
#include "reader/native/UnstartedTasks.h"

namespace tasktrail::native {

/// A slice that the log has no end of, extended to the last time seen.
struct OpenSlice : stored::Slice {
  stored::Thread On;
};

/// Likewise a compile, as its row shows it.
struct OpenCompile : stored::Compile {
  stored::Thread On;
};

struct ThreadState;
std::vector<OpenCompile> findOpenCompiles(Catalog &Names, const ThreadState &Of,
                                          uint64_t EndTicks);

class Survey {
public:
  struct Needs {
    /// Makes lastUse known.
    bool LastUses = false;
    bool ProfiledSpawns = false;
    /// Adds every counter to the catalog.
    bool Counters = false;
    /// Checks the chunks that no other pass may read.
    bool Checks = false;
    /// With Checks, makes Counts whole.
    bool Census = false;
    bool Unstarted = false;
    bool OpenCompiles = false;
  };
  Survey(ChunkFile &File, Catalog &Names, Needs Wanted);

  /// How many lane chunks must be read to have all the records of a task.
  uint32_t lastUse(uint64_t Task) const {
    return LastUses.lookup(Task / TasksPerUse);
  }

  records::Census Counts;
  /// By lane, outermost first.
  std::vector<OpenSlice> Open;
  std::vector<OpenCompile> OpenCompiles;
  /// The lane chunks that hold more than spawns and slices, by their index in
  /// the file's list.
  std::vector<size_t> ChunksWithRare;
  UnstartedTasks Unstarted;
  /// Only of format 1, whose samples do not say their job and stage.
  PagedTable<stored::Spawn, 16> ProfiledSpawns{4 << 20};

private:
  class Surveyor;
  /// Neighbours share an entry, which keeps this small for the longest log.
  static constexpr unsigned TasksPerUse = 1024;
  llvm::DenseMap<uint64_t, uint32_t> LastUses;
};

} // namespace tasktrail::native

#endif

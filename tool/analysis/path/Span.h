// What a critical path is found from: stretches of a job's time on a thread.

#ifndef TASKTRAIL_ANALYSIS_PATH_SPAN_H
#define TASKTRAIL_ANALYSIS_PATH_SPAN_H

#include "support/Spill.h"
#include "tasktrail/records.h"
#include <tuple>

namespace tasktrail {

struct Span {
  enum class Type : uint8_t {
    Slice,
    Compile,
    // Waits, by what can end them.
    /// Only time, or nothing yet.
    Sleep,
    /// Whoever held it, which the log does not say.
    Lock,
    /// The end of a task.
    Join,
    /// Anything, at any point of its work.
    Signal,
    // Moments, which have no length.
    Resumption,
    /// The end of a wait for a compile, which lasted ExtraNs.
    CompileWait,
  };

  /// From packId.
  uint64_t Job = 0, Task = 0;
  /// A job may have several processes, so these are Unix times.
  uint64_t BeginNs = 0, EndNs = 0;
  const records::Site *At = nullptr;
  const records::Stage *In = nullptr;
  /// Slice: where its task came from, which is the end of an earlier slice or
  /// else the spawn. Compile or wait: its note.
  union {
    uint64_t FromNs = 0, Note;
  };
  /// Slice: the end of its task.
  uint64_t ExtraNs = 0;
  uint32_t Process = 0, Thread = 0, FromThread = 0;
  Type Is = Type::Slice;
  bool FromSpawn = false;

  bool isWait() const { return Is >= Type::Sleep && Is <= Type::Signal; }
  bool isMoment() const { return Is >= Type::Resumption; }

  /// By job, and then backwards in time.
  bool operator<(const Span &Other) const {
    return Job != Other.Job ? Job < Other.Job : EndNs > Other.EndNs;
  }
};

/// The compiles of all processes, in any job or none.
class CompileIndex {
public:
  struct Entry {
    uint64_t EndNs = 0, BeginNs = 0, Job = 0, Note = 0;
    const records::Site *At = nullptr;
    uint32_t Process = 0, Thread = 0;

    bool operator<(const Entry &Other) const {
      return std::tie(Process, EndNs) < std::tie(Other.Process, Other.EndNs);
    }
  };

  /// All are added before the first is looked up.
  void add(const Entry &Added) { Unsorted.add(Added); }
  /// Of the compiles that other threads of the span's process had begun by
  /// then, the one that ended nearest.
  std::optional<Entry> nearest(uint64_t TimeNs, const Span &Of);

private:
  Sorter<Entry> Unsorted{SpillBudget / 4};
  SpillVector<Entry> Sorted{SpillBudget / 4};
};

inline uint64_t distanceNs(uint64_t A, uint64_t B) {
  return A < B ? B - A : A - B;
}

} // namespace tasktrail

#endif

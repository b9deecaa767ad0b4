// Goes backwards through a job's spans, and knows what is open on each thread.
// It holds no more than is open at one time, and a short way ahead.

#ifndef TASKTRAIL_ANALYSIS_PATH_SWEEP_H
#define TASKTRAIL_ANALYSIS_PATH_SWEEP_H

#include "analysis/path/Span.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>
#include <map>

namespace tasktrail {

class Sweep {
public:
  struct Thread {
    /// Outermost first. Some may have begun after the sweep's time; see prune.
    llvm::SmallVector<Span, 2> Open;
    /// The earliest of each so far.
    Span Resumption, CompileWait;

    /// Forgets the spans that had not begun before that time.
    void prune(uint64_t TimeNs);
    /// The innermost slice, or null.
    const Span *slice() const;
    /// The compile that the innermost slice is in, or null.
    const Span *compile() const;
  };

  explicit Sweep(Sorter<Span> &Spans) : Spans(Spans), Unread(Spans.next()) {}

  /// Jobs are begun in rising order.
  void beginJob(uint64_t Number);
  /// One of the spans that are yet to open, latest end first. Null past the
  /// job's first, and too far ahead.
  const Span *ahead(size_t Index = 0);
  void openNext();
  /// Opens all that end at that time or later.
  void openUntil(uint64_t TimeNs);

  /// A reference lasts until a span is opened.
  Thread &thread(uint32_t Number) { return Threads[Number]; }
  /// The threads that had something open just before that time.
  const std::map<uint32_t, Thread> &busyThreads(uint64_t TimeNs);

private:
  Sorter<Span> &Spans;
  const Span *Unread;
  uint64_t Job = 0;
  std::deque<Span> Ahead;
  std::map<uint32_t, Thread> Threads;
  size_t BusyCount = 0;
};

} // namespace tasktrail

#endif

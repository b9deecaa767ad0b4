// How busy each thread was, for a timeline that has too many spans to draw.

#ifndef TASKTRAIL_REPORT_SECTIONS_SHADING_H
#define TASKTRAIL_REPORT_SECTIONS_SHADING_H

#include "report/data/Store.h"
#include <map>

namespace tasktrail::report {

/// A digest of the store of spans, whose scopes are its first two fields.
class Shading final : public Digest {
public:
  explicit Shading(const Store &Spans);

  /// A row for each large scope.
  Store Summaries;

private:
  struct Lane {
    std::string ProcessName;
    /// Busy time, by time >> BinShift.
    llvm::DenseMap<int64_t, uint64_t> Bins;
  };
  void add(std::string_view Packed, llvm::ArrayRef<Field> Fields) override;
  void summarize(std::string_view Scope) override;
  Lane &laneOf(llvm::ArrayRef<Field> Fields);
  void widenBins();

  /// Positions of the fields.
  const size_t Size, Start, Length, Busy, Process, ProcessName, Thread;

  struct ScopeState {
    /// By process and thread.
    std::map<std::pair<int64_t, int64_t>, Lane> Lanes;
    int64_t FirstNs = INT64_MAX, LastNs = INT64_MIN, SizeClass = 0;
    uint64_t Spans = 0;
    unsigned BinShift = 4;
  } Seen;
};

} // namespace tasktrail::report

#endif

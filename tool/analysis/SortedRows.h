// The rows of a listing under --sort, in bounded memory.

#ifndef TASKTRAIL_ANALYSIS_SORTEDROWS_H
#define TASKTRAIL_ANALYSIS_SORTEDROWS_H

#include "support/Pack.h"
#include "support/Spill.h"
#include "tasktrail/parser.h"

namespace tasktrail {

/// Large numbers come first, text is in natural order, and null is last even if
/// reversed. Equal rows stay in the order in which they came.
class SortedRows {
public:
  /// Top is how many rows to keep, or 0 for all.
  SortedRows(bool Reverse, uint64_t Top) : Reverse(Reverse), Top(Top) {}

  /// A quick test, which gives true for most numbers that are not admitted.
  bool refuses(const Value &By) const {
    const auto *Number = By.getIf<int64_t>();
    return Number && Refused &&
           (Reverse ? *Number >= *Refused : *Number <= *Refused);
  }
  /// Whether a row with this sort cell may be among the top. If so, call add()
  /// next. A Pinned row goes before all others.
  bool admits(const Value &By, bool Pinned) {
    if (!Pinned && refuses(By))
      return false;
    if (admitsByKey(By, Pinned))
      return true;
    if (const auto *Number = By.getIf<int64_t>(); Number && !Pinned)
      Refused = *Number;
    return false;
  }
  void add(const std::vector<Value> &Cells);

  /// Once all are added. False after the last.
  bool next(std::vector<Value> &Cells);

private:
  bool admitsByKey(const Value &By, bool Pinned);
  void spillBest();

  bool Reverse;
  uint64_t Top, Arrivals = 0, Given = 0;
  /// The best number that was not admitted. The top only gets better, so one
  /// that does not beat this needs no key.
  std::optional<int64_t> Refused;
  Packer Key, Packed;
  /// Keys and cells of the best rows so far: a heap, with the worst in front.
  /// If they pass the budget, they and all later rows go to the sorter.
  std::vector<std::pair<std::string, std::string>> Best;
  size_t BestSize = 0;
  RecordSorter All{2 * SpillBudget};
};

} // namespace tasktrail

#endif

// A distribution of durations, for a cell of the kind Histogram. All have one
// scale, with two bars to a doubling, so that the rows of a table line up.

#ifndef TASKTRAIL_REPORT_SECTIONS_HISTOGRAM_H
#define TASKTRAIL_REPORT_SECTIONS_HISTOGRAM_H

#include "report/sections/Block.h"
#include <algorithm>
#include <cmath>
#include <map>

namespace tasktrail::report {

class Histogram {
public:
  /// A bar leads to the page of the longest job in it, if jobs are given.
  void add(uint64_t Ns, uint64_t Count, records::Id Job = {}) {
    Bar &Into = Bars[int(2 * std::log2(std::max<uint64_t>(Ns, 1)))];
    Into.Count += Count;
    if (Ns >= Into.LongestNs)
      Into = {Into.Count, Ns, Job};
  }

  Value bars() const {
    auto Floor = [](int Step) { return std::round(std::exp2(Step / 2.0)); };
    Value::List Cell;
    for (const auto &[Step, Each] : Bars)
      Cell.emplace_back(
          Value::List{Floor(Step), Floor(Step + 1), Each.Count,
                      Each.Longest ? Value(addressOf(Each.Longest)) : Value()});
    return Cell;
  }

private:
  struct Bar {
    uint64_t Count = 0, LongestNs = 0;
    records::Id Longest;
  };
  std::map<int, Bar> Bars;
};

} // namespace tasktrail::report

#endif

// Turns the times of a TORCH_TRACE log into nanoseconds.

#ifndef TASKTRAIL_READER_TORCH_CALENDAR_H
#define TASKTRAIL_READER_TORCH_CALENDAR_H

#include "reader/torch/LineHeader.h"
#include <algorithm>
#include <cmath>

namespace tasktrail::torch {

/// Takes the first stamp to be of 1970, since the log gives no year.
class Calendar {
public:
  uint64_t unixNs(Stamp Time) {
    constexpr unsigned DaysBefore[] = {0,   31,  59,  90,  120, 151,
                                       181, 212, 243, 273, 304, 334};
    if (LastMonth == 12 && Time.Month == 1) {
      DaysOfPastYears += 365 + SawLeapDay;
      SawLeapDay = false;
    }
    // Threads may log a little out of order, also around New Year.
    bool Late = LastMonth == 1 && Time.Month == 12 && DaysOfPastYears;
    LastMonth = Late ? LastMonth : Time.Month;
    SawLeapDay |= Time.Month == 2 && Time.Day == 29;
    uint64_t Day = DaysOfPastYears + DaysBefore[Time.Month - 1] + Time.Day - 1 +
                   (SawLeapDay && Time.Month > 2) - (Late ? 365 : 0);
    return Day * 86400'000'000'000 + Time.NanosecondOfDay;
  }

private:
  unsigned LastMonth = 0;
  uint64_t DaysOfPastYears = 0;
  bool SawLeapDay = false;
};

/// Keeps any number from a log within what a time can be.
inline uint64_t nanosecondsOf(double Seconds) {
  constexpr double TenYears = 10 * 365 * 86400.0;
  return Seconds > 0 ? std::llround(std::min(Seconds, TenYears) * 1e9) : 0;
}

} // namespace tasktrail::torch

#endif

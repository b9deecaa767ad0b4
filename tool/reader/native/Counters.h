// Adds up the amounts that a task or a job gave to tasktrail::count.

#ifndef TASKTRAIL_READER_NATIVE_COUNTERS_H
#define TASKTRAIL_READER_NATIVE_COUNTERS_H

#include "tasktrail/records.h"
#include "llvm/ADT/DenseMap.h"

namespace tasktrail::native {

class CounterSums {
public:
  /// Name is from Catalog::counter. A sum wraps around, as the program's did.
  void add(const std::string_view &Name, uint64_t Amount) {
    auto [Found, Added] = Places.try_emplace(&Name, Sums.size());
    if (Added)
      Sums.push_back({Name});
    int64_t &Sum = Sums[Found->second].Amount;
    Sum = int64_t(uint64_t(Sum) + Amount);
  }

  /// In the order of their first use.
  std::vector<records::Counter> Sums;

private:
  llvm::SmallDenseMap<const std::string_view *, size_t> Places;
};

} // namespace tasktrail::native

#endif

// Adds the program's counts to its job in memory, and to its task in the log.

#include "tasks/Counters.h"
#include "base/HashTable.h"
#include "base/Loss.h"
#include "tasks/JobFigures.h"

namespace tasktrail::rt {

struct CounterName {
  Text Name;
};

constexpr size_t MaxCounterNames = 4096;
static NameTable<CounterName, MaxCounterNames> Names;

/// Known is null for a name past the limit.
static void logCount(Lane &L, const Text &Name, const CounterName *Known,
                     uint64_t Amount) {
  Token Task = L.Top->Task;
  uint64_t Hash =
      mixHash(reinterpret_cast<uintptr_t>(Known), Task.task() + Task.job());
  CountCache::Entry *Set = L.Counts.Sets[Hash % std::size(L.Counts.Sets)];
  for (size_t Way = 0; Known && Way != CountCache::Ways; ++Way) {
    const CountCache::Entry &Recent = Set[Way];
    if (Recent.Name == Known && Recent.Task == Task.task() &&
        Recent.Job == Task.job() && Recent.Epoch == L.Records.epoch()) {
      storeBytes(Recent.Amount, loadBytes<uint64_t>(Recent.Amount) + Amount);
      return;
    }
  }
  if (!L.write(record::Count{Task.task(), Task.job(), Name, Amount}))
    return;
  for (size_t Way = CountCache::Ways - 1; Way; --Way)
    Set[Way] = Set[Way - 1];
  // The amount is the record's last field.
  Set[0] = {Known, Task.task(), Task.job(), L.Records.epoch(),
            L.Records.Cursor - sizeof(Amount)};
}

void addToCounter(Lane &L, const Text &Name, int64_t Amount) {
  const CounterName *Known = Names.intern(Name);
  if (uint64_t Job = L.Top->Task.job()) {
    if (Known)
      addToJobCounter(Job, *Known, Amount);
    else
      countLoss(Loss::TooManyCounters);
  }
  if (Process.Logging)
    logCount(L, Name, Known, Amount);
}

int64_t readCounter(uint64_t Job, const Text &Name) {
  const CounterName *Known = Names.find(Name);
  return Known ? readJobCounter(Job, *Known) : 0;
}

} // namespace tasktrail::rt

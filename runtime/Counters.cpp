// Adds the program's counts to its job in memory, and to its task in the log.

#include "HashTable.h"
#include "Hook.h"
#include "Jobs.h"

namespace tasktrail::rt {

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
  if (!L.reserve(RecordRoom + Name.Size))
    return;
  Record Out(L.Records, Tag::Count);
  Out.number(Task.task()).number(Task.job()).text(Name);
  for (size_t Way = CountCache::Ways - 1; Way; --Way)
    Set[Way] = Set[Way - 1];
  Set[0] = {Known, Task.task(), Task.job(), L.Records.epoch(),
            Out.amount(Amount)};
}

} // namespace tasktrail::rt

using namespace tasktrail::rt;

void __tasktrail_count(tasktrail_text Counter, int64_t Amount) noexcept {
  Hook L;
  if (!L || isPaused())
    return;
  Text Name = Text::of(Counter.data, Counter.size);
  const CounterName *Known = Names.intern(Name);
  if (uint64_t Job = L->Top->Task.job()) {
    if (Known)
      addToJobCounter(Job, *Known, Amount);
    else
      countLoss(Loss::TooManyCounters);
  }
  if (Process.Logging)
    logCount(*L, Name, Known, Amount);
}

int64_t __tasktrail_read_counter(uint64_t Job,
                                 tasktrail_text Counter) noexcept {
  Hook Entered;
  if (!Entered || !Job)
    return 0;
  const CounterName *Known = Names.find(Text::of(Counter.data, Counter.size));
  return Known ? readJobCounter(Job, *Known) : 0;
}

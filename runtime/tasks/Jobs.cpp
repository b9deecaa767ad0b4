// Opens and closes jobs.
//
// To open a job takes two atomic instructions: one on the word that all threads
// share, and one for a lock. A lane that runs one job after another avoids
// both. It takes a block of numbers, and under the lock that closes one job it
// opens the next, to keep as a spare.

#include "tasks/Jobs.h"
#include "base/Listeners.h"
#include "base/Lock.h"
#include "base/System.h"
#include "core/LanePool.h"
#include <utility>

namespace tasktrail::rt {

JobSlot JobSlots[JobSlotCount];

/// Spares take slots too, so only this many lanes may have one.
constexpr uint32_t LanesWithSpares = (JobSlotCount - MaxOpenJobs) / 2;
/// After this many jobs in a row, a lane takes blocks. To drop a block ends the
/// streak, so at most a fifth of all numbers are wasted.
constexpr uint8_t LongStreak = 64, JobsPerBlock = 16;

static JobSlot &slotBefore(JobSlot &Slot) {
  return (&Slot == JobSlots ? std::end(JobSlots) : &Slot)[-1];
}

static bool holdsOpen(const JobSlot &Slot, uint64_t Job) {
  return Slot.Open.get() && Slot.Tag.get() == Job;
}

/// The lock of the slot before it is held.
[[gnu::always_inline]] static inline bool tryTakeSlot(JobSlot &Slot,
                                                      uint64_t Job) {
  if (TASKTRAIL_UNLIKELY(Slot.Open.get()))
    return false;
  Slot.Tag.set(Job);
  Slot.Open.set(true);
  return true;
}

/// Whether there was room for one more job. If not, takes it out of the count.
TASKTRAIL_RARE static bool fitsBesideSpares(JobTally Before) {
  uint64_t Limit = MaxOpenJobs;
  for (Lane *L = firstLane(); L; L = L->NextOfAll)
    Limit += L->SpareJob.load(std::memory_order_relaxed) != 0;
  if (Before.open() >= Limit)
    AllJobs.fetch_sub(JobTally::OneOpen, std::memory_order_relaxed);
  return Before.open() < Limit;
}

static JobTally addToTally(uint64_t Amount) {
  return {AllJobs.fetch_add(Amount, std::memory_order_relaxed)};
}
/// Follows the addition of one open job.
static bool staysCounted(JobTally Before) {
  return TASKTRAIL_LIKELY(Before.open() < MaxOpenJobs) ||
         fitsBesideSpares(Before);
}

TASKTRAIL_RARE static void dropSpare(Lane &L) {
  if (uint64_t Spare = L.SpareJob.exchange(0))
    closeJob(nullptr, Spare);
}

/// Their numbers would pass for those of an earlier log.
TASKTRAIL_RARE static void dropSpares() {
  for (Lane *L = firstLane(); L; L = L->NextOfAll)
    dropSpare(*L);
}
TASKTRAIL_LISTEN(LogDropped, dropSpares);

/// 0 if the lane has some that are recent enough.
static uint64_t countNumbersToTake(Lane &L) {
  uint64_t Lag = nextJobNumber() - L.NextJob;
  if (L.NextJob != L.EndOfJobs && Lag <= MaxJobLag)
    return 0;
  if (Lag > MaxJobLag / 4)
    L.JobStreak = 0;
  return L.JobStreak == LongStreak && L.Number < LanesWithSpares ? JobsPerBlock
                                                                 : 1;
}

OpenedJob openNewJob(Lane &L) {
  if (TASKTRAIL_UNLIKELY(L.SpareJob.load(std::memory_order_relaxed)))
    dropSpare(L);
  for (uint64_t Opened = JobTally::OneOpen;; Opened = 0) {
    uint64_t Count = countNumbersToTake(L);
    JobTally Before = addToTally(Count * JobTally::OneNumber + Opened);
    if (Count) {
      L.NextJob = Before.nextNumber();
      L.EndOfJobs = L.NextJob + Count;
    }
    uint64_t Job = L.NextJob++;
    if (TASKTRAIL_UNLIKELY(Opened && !staysCounted(Before)))
      return {Job, nullptr};
    JobSlot &Slot = slotOf(Job);
    SpinLock Guard(slotBefore(Slot).Writing);
    if (TASKTRAIL_LIKELY(tryTakeSlot(Slot, Job)))
      return {Job, &Slot};
  }
}

TASKTRAIL_RARE bool reopenJob(uint64_t Job) {
  JobSlot &Slot = slotOf(Job);
  SpinLock Guard(slotBefore(Slot).Writing);
  if (Slot.Tag.get() != Job || Slot.Open.get())
    return false;
  Slot.Open.set(staysCounted(addToTally(JobTally::OneOpen)));
  return Slot.Open.get();
}

bool isJobOpen(uint64_t Job) { return holdsOpen(slotOf(Job), Job); }

/// The lane's latest job has been closed, under the lock of this slot.
[[gnu::always_inline]] static inline bool tryOpenSpare(Lane &L,
                                                       JobSlot &Closed) {
  uint64_t Job = L.NextJob;
  if (TASKTRAIL_UNLIKELY(Job == L.EndOfJobs)) {
    L.JobStreak += L.JobStreak != LongStreak;
    return false;
  }
  if (TASKTRAIL_UNLIKELY(&Closed + 1 == std::end(JobSlots)) ||
      !tryTakeSlot((&Closed)[1], Job))
    return false;
  L.NextJob = Job + 1;
  L.SpareJob.store(Job, std::memory_order_relaxed);
  return true;
}

[[gnu::noinline]] void closeJob(Lane *L, uint64_t Job) {
  JobSlot &Slot = slotOf(Job);
  SpinLock Guard(Slot.Writing);
  if (TASKTRAIL_UNLIKELY(!holdsOpen(Slot, Job)))
    return;
  if (std::exchange(Slot.RowGeneration, 0) == Process.LogGeneration)
    releaseJobRow(*Slot.Row);
  Slot.Open.set(false);
  if (!L || Job + 1 != L->NextJob || !tryOpenSpare(*L, Slot))
    AllJobs.fetch_sub(JobTally::OneOpen, std::memory_order_relaxed);
}

TASKTRAIL_RARE static void closeAllJobs() {
  for (JobSlot *Slot = JobSlots;
       JobTally{AllJobs}.open() && Slot != std::end(JobSlots); ++Slot)
    if (Slot->Open.get())
      closeJob(nullptr, Slot->Tag.get());
}
TASKTRAIL_LISTEN(TurnedOff, closeAllJobs);

TASKTRAIL_RARE format::JobRow *holdJobRow(uint64_t Job) {
  JobSlot &Slot = slotOf(Job);
  if (!holdsOpen(Slot, Job))
    return nullptr;
  SpinLock Guard(Slot.Writing);
  if (!holdsOpen(Slot, Job) || Slot.RowGeneration != Process.LogGeneration)
    return nullptr;
  __atomic_add_fetch(&Slot.Row->Holds, 1, __ATOMIC_RELAXED);
  return Slot.Row;
}

void releaseJobRow(format::JobRow &Row) {
  // Only a job's own hold lets others be added, and that is released under the
  // slot's lock. So the last holder need not count.
  if (__atomic_load_n(&Row.Holds, __ATOMIC_ACQUIRE) == 1 ||
      !__atomic_sub_fetch(&Row.Holds, 1, __ATOMIC_ACQ_REL))
    __atomic_store_n(&Row.Job, 0, __ATOMIC_RELEASE);
}

TASKTRAIL_RARE bool readJobTrace(uint64_t Job, format::TraceContext &Own) {
  if (!Job)
    return false;
  const JobSlot &Slot = slotOf(Job);
  const auto &[High, Low, Span] = Slot.Trace;
  Own = {High.get(), Low.get(), Span.get(), Slot.TraceFlags.get()};
  return Own.Span && Slot.Tag.get() == Job;
}

} // namespace tasktrail::rt

// Opens and closes jobs.

#include "tasks/Jobs.h"
#include "base/Listeners.h"
#include "base/Lock.h"
#include "base/System.h"
#include "log/Numbers.h"
#include <utility>

namespace tasktrail::rt {

JobSlot JobSlots[JobSlotCount];

/// Adds Amount to the tally, which counts one more open job, and returns what
/// it was. If too many were open, that job is not counted.
static JobTally countOpenJob(uint64_t Amount) {
  JobTally Before = {AllJobs.fetch_add(Amount, std::memory_order_relaxed)};
  if (TASKTRAIL_UNLIKELY(Before.open() >= MaxOpenJobs))
    AllJobs.fetch_sub(JobTally::OneOpen, std::memory_order_relaxed);
  return Before;
}

OpenedJob openJob() {
  JobTally Before = countOpenJob(JobTally::OneOpen + JobTally::OneNumber);
  if (TASKTRAIL_UNLIKELY(Before.open() >= MaxOpenJobs))
    return {Before.nextNumber(), nullptr};
  for (;;) {
    uint64_t Job = Before.nextNumber();
    JobSlot &Slot = slotOf(Job);
    SpinLock Guard(Slot.Writing);
    if (TASKTRAIL_LIKELY(!Slot.Open.get())) {
      Slot.Tag.set(0);
      Slot.HasFigures.set(false);
      Slot.CounterCount.set(0);
      Slot.Open.set(true);
      Slot.Tag.set(Job);
      return {Job, &Slot};
    }
    Before = {
        AllJobs.fetch_add(JobTally::OneNumber, std::memory_order_relaxed)};
  }
}

TASKTRAIL_RARE bool reopenJob(uint64_t Job) {
  JobSlot &Slot = slotOf(Job);
  SpinLock Guard(Slot.Writing);
  if (Slot.Tag.get() != Job || Slot.Open.get())
    return false;
  Slot.Open.set(countOpenJob(JobTally::OneOpen).open() < MaxOpenJobs);
  return Slot.Open.get();
}

static bool holdsOpen(const JobSlot &Slot, uint64_t Job) {
  return Slot.Open.get() && Slot.Tag.get() == Job;
}

bool isJobOpen(uint64_t Job) { return holdsOpen(slotOf(Job), Job); }

void closeJob(uint64_t Job) {
  JobSlot &Slot = slotOf(Job);
  SpinLock Guard(Slot.Writing);
  if (!holdsOpen(Slot, Job))
    return;
  if (std::exchange(Slot.RowGeneration, 0) == Process.LogGeneration)
    releaseJobRow(*Slot.Row);
  Slot.Open.set(false);
  AllJobs.fetch_sub(JobTally::OneOpen, std::memory_order_relaxed);
}

TASKTRAIL_RARE static void closeAllJobs() {
  for (JobSlot *Slot = JobSlots;
       JobTally{AllJobs}.open() && Slot != std::end(JobSlots); ++Slot)
    if (Slot->Open.get())
      closeJob(Slot->Tag.get());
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
  const auto &[High, Low, Span, Flags] = Slot.Trace;
  Own = {High.get(), Low.get(), Span.get(), Flags.get()};
  return Own.Span && Slot.Tag.get() == Job;
}

} // namespace tasktrail::rt

// These are apart from the slots, so that only a job that compiles or counts
// touches them.

#include "tasks/JobFigures.h"
#include "base/Lock.h"
#include "base/Loss.h"
#include "tasks/Jobs.h"

namespace tasktrail::rt {

namespace {

constexpr uint32_t CountersPerJob = 16;

struct Figures {
  Shared<uint64_t> CompileNs, Count, RecompileNs, WaitNs;

  void set(const tasktrail_compile_figures &New) {
    CompileNs.set(New.compile_ns);
    Count.set(New.count);
    RecompileNs.set(New.recompile_ns);
    WaitNs.set(New.wait_ns);
  }
  void add(const tasktrail_compile_figures &Amount) {
    set({CompileNs.get() + Amount.compile_ns, Count.get() + Amount.count,
         RecompileNs.get() + Amount.recompile_ns,
         WaitNs.get() + Amount.wait_ns});
  }
  tasktrail_compile_figures get() const {
    return {CompileNs.get(), Count.get(), RecompileNs.get(), WaitNs.get()};
  }
};

struct Counter {
  Shared<const CounterName *> Name;
  Shared<uint64_t> Amount;
};

} // namespace

/// For each slot: with the job's tasks, and its own.
static Figures OfJobs[JobSlotCount][2];
static Counter Counters[JobSlotCount][CountersPerJob];

static std::atomic<uint32_t> WritingProcess;
static Figures OfProcess;
static Figures OfNoJob;

/// Clears what an earlier job has left. Returns false if the job has lost its
/// slot, whose lock is held.
static bool claimFigures(JobSlot &Slot, uint64_t Job) {
  if (Slot.Tag.get() != Job)
    return false;
  if (Slot.FiguresOf.get() != Job) {
    Slot.HasFigures.set(false);
    Slot.CounterCount.set(0);
    Slot.FiguresOf.set(Job);
  }
  return true;
}

void chargeCompile(Token Task, const tasktrail_compile_figures &Amount) {
  {
    SpinLock Guard(WritingProcess);
    OfProcess.add(Amount);
    if (!Task.job()) {
      OfNoJob.add(Amount);
      return;
    }
  }
  JobSlot &Slot = slotOf(Task.job());
  SpinLock Guard(Slot.Writing);
  if (!claimFigures(Slot, Task.job()))
    return;
  auto &[WithTasks, Own] = OfJobs[&Slot - JobSlots];
  if (!Slot.HasFigures.get()) {
    WithTasks.set({});
    Own.set({});
    Slot.HasFigures.set(true);
  }
  WithTasks.add(Amount);
  if (Task.is(Token::IsJob))
    Own.add(Amount);
}

static Counter *findCounter(uint64_t Job, const CounterName &Name) {
  Counter *Row = Counters[Job % JobSlotCount];
  for (unsigned I = 0, End = slotOf(Job).CounterCount.get(); I != End; ++I)
    if (Row[I].Name.get() == &Name)
      return &Row[I];
  return nullptr;
}

void addToJobCounter(uint64_t Job, const CounterName &Name, int64_t Amount) {
  JobSlot &Slot = slotOf(Job);
  {
    SpinLock Guard(Slot.Writing);
    if (!claimFigures(Slot, Job))
      return;
    if (Counter *Known = findCounter(Job, Name)) {
      Known->Amount.add(Amount);
      return;
    }
    if (unsigned Used = Slot.CounterCount.get(); Used != CountersPerJob) {
      Counter &Fresh = Counters[Job % JobSlotCount][Used];
      Fresh.Name.set(&Name);
      Fresh.Amount.set(Amount);
      Slot.CounterCount.add(1);
      return;
    }
  }
  countLoss(Loss::TooManyCounters);
}

int64_t readJobCounter(uint64_t Job, const CounterName &Name) {
  Counter *Known =
      slotOf(Job).FiguresOf.get() == Job ? findCounter(Job, Name) : nullptr;
  uint64_t Amount = Known ? Known->Amount.get() : 0;
  return slotOf(Job).Tag.get() == Job ? static_cast<int64_t>(Amount) : 0;
}

bool readJobFigures(uint64_t Job, bool OwnOnly,
                    tasktrail_compile_figures *Result) {
  JobSlot &Slot = slotOf(Job);
  tasktrail_compile_figures Read = {};
  if (Slot.FiguresOf.get() == Job && Slot.HasFigures.get())
    Read = OfJobs[&Slot - JobSlots][OwnOnly].get();
  // A slot is retagged before it is cleared, and never gets an old tag back.
  if (!Job || Slot.Tag.get() != Job)
    return false;
  *Result = Read;
  return true;
}

void readProcessFigures(bool OutsideJobsOnly,
                        tasktrail_compile_figures *Result) {
  *Result = (OutsideJobsOnly ? OfNoJob : OfProcess).get();
}

} // namespace tasktrail::rt

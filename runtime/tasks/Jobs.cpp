// Writers take the slot's lock. Readers take none, and check the tag again when
// they are done.

#include "tasks/Jobs.h"
#include "base/Listeners.h"
#include "base/Loss.h"
#include "log/Numbers.h"
#include <utility>

namespace tasktrail::rt {

namespace {

constexpr uint32_t MaxOpenJobs = 16384;
/// The spare slots keep the search for a free one short.
constexpr uint32_t SlotCount = MaxOpenJobs + MaxOpenJobs / 4;
constexpr uint32_t CountersPerJob = 16;

/// A number that has one writer at a time.
template <class Type> class Shared {
public:
  Type get() const { return Value.load(std::memory_order_acquire); }
  void set(Type New) { Value.store(New, std::memory_order_release); }
  void add(Type Amount) { set(get() + Amount); }

private:
  std::atomic<Type> Value = {};
};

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

struct alignas(32) JobSlot {
  std::atomic<uint32_t> Writing = 0;
  Shared<bool> Open;
  Shared<uint8_t> CounterCount;
  Shared<uint64_t> Tag;
  Figures WithTasks;
  Figures Own;
  /// Valid only in the log of that generation.
  format::JobRow *Row = nullptr;
  uint32_t RowGeneration = 0;
};

/// Apart from the slots, so that only a program that counts touches them.
struct Counter {
  Shared<const CounterName *> Name;
  Shared<uint64_t> Amount;
};

} // namespace

static JobSlot Slots[SlotCount];
static Counter Counters[SlotCount][CountersPerJob];
static Shared<uint64_t> Traces[SlotCount][4];
static std::atomic<uint32_t> OpenJobs;

static std::atomic<uint32_t> WritingProcess;
static Figures OfProcess;
static Figures OfNoJob;

static JobSlot &slotOf(uint64_t Job) { return Slots[Job % SlotCount]; }

uint64_t openJob() {
  if (OpenJobs.fetch_add(1, std::memory_order_relaxed) >= MaxOpenJobs) {
    OpenJobs.fetch_sub(1, std::memory_order_relaxed);
    countLoss(Loss::TooManyJobs);
    return NextJobNumber++;
  }
  for (;;) {
    uint64_t Job = NextJobNumber.fetch_add(1, std::memory_order_relaxed);
    JobSlot &Slot = slotOf(Job);
    SpinLock Guard(Slot.Writing);
    if (Slot.Open.get())
      continue;
    Slot.Tag.set(0);
    Slot.WithTasks.set({});
    Slot.Own.set({});
    Slot.CounterCount.set(0);
    Slot.Open.set(true);
    Slot.Tag.set(Job);
    return Job;
  }
}

bool reopenJob(uint64_t Job) {
  JobSlot &Slot = slotOf(Job);
  SpinLock Guard(Slot.Writing);
  if (Slot.Tag.get() != Job || Slot.Open.get())
    return false;
  if (OpenJobs.fetch_add(1, std::memory_order_relaxed) < MaxOpenJobs)
    Slot.Open.set(true);
  else
    OpenJobs.fetch_sub(1, std::memory_order_relaxed);
  return Slot.Open.get();
}

void closeJob(uint64_t Job) {
  JobSlot &Slot = slotOf(Job);
  SpinLock Guard(Slot.Writing);
  if (!isJobOpen(Job))
    return;
  if (std::exchange(Slot.RowGeneration, 0) == Process.LogGeneration)
    releaseJobRow(*Slot.Row);
  Slot.Open.set(false);
  OpenJobs.fetch_sub(1, std::memory_order_relaxed);
}

static void closeAllJobs() {
  for (JobSlot *Slot = Slots; OpenJobs && Slot != std::end(Slots); ++Slot)
    if (Slot->Open.get())
      closeJob(Slot->Tag.get());
}
TASKTRAIL_LISTEN(TurnedOff, closeAllJobs);

void setJobRow(uint64_t Job, format::JobRow &Row) {
  Row.Holds = 1;
  slotOf(Job).Row = &Row;
  slotOf(Job).RowGeneration = Process.LogGeneration;
}

format::JobRow *holdJobRow(uint64_t Job) {
  if (!isJobOpen(Job))
    return nullptr;
  JobSlot &Slot = slotOf(Job);
  SpinLock Guard(Slot.Writing);
  if (!isJobOpen(Job) || Slot.RowGeneration != Process.LogGeneration)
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

bool isJobOpen(uint64_t Job) {
  return slotOf(Job).Open.get() && slotOf(Job).Tag.get() == Job;
}

void setJobTrace(uint64_t Job, const format::TraceContext &Own) {
  if (slotOf(Job).Tag.get() != Job)
    return;
  auto &[High, Low, Span, Flags] = Traces[Job % SlotCount];
  High.set(Own.High);
  Low.set(Own.Low);
  Span.set(Own.Span);
  Flags.set(Own.Flags);
}

bool readJobTrace(uint64_t Job, format::TraceContext &Own) {
  if (!Job)
    return false;
  const auto &[High, Low, Span, Flags] = Traces[Job % SlotCount];
  Own = {High.get(), Low.get(), Span.get(), Flags.get()};
  return Own.Span && slotOf(Job).Tag.get() == Job;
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
  if (Slot.Tag.get() != Task.job())
    return;
  Slot.WithTasks.add(Amount);
  if (Task.is(Token::IsJob))
    Slot.Own.add(Amount);
}

static Counter *findCounter(uint64_t Job, const CounterName &Name) {
  Counter *Row = Counters[Job % SlotCount];
  for (unsigned I = 0, End = slotOf(Job).CounterCount.get(); I != End; ++I)
    if (Row[I].Name.get() == &Name)
      return &Row[I];
  return nullptr;
}

void addToJobCounter(uint64_t Job, const CounterName &Name, int64_t Amount) {
  JobSlot &Slot = slotOf(Job);
  {
    SpinLock Guard(Slot.Writing);
    if (Slot.Tag.get() != Job)
      return;
    if (Counter *Known = findCounter(Job, Name)) {
      Known->Amount.add(Amount);
      return;
    }
    if (unsigned Used = Slot.CounterCount.get(); Used != CountersPerJob) {
      Counter &Fresh = Counters[Job % SlotCount][Used];
      Fresh.Name.set(&Name);
      Fresh.Amount.set(Amount);
      Slot.CounterCount.add(1);
      return;
    }
  }
  countLoss(Loss::TooManyCounters);
}

int64_t readJobCounter(uint64_t Job, const CounterName &Name) {
  Counter *Known = findCounter(Job, Name);
  uint64_t Amount = Known ? Known->Amount.get() : 0;
  return slotOf(Job).Tag.get() == Job ? static_cast<int64_t>(Amount) : 0;
}

bool readJobFigures(uint64_t Job, bool OwnOnly,
                    tasktrail_compile_figures *Result) {
  JobSlot &Slot = slotOf(Job);
  tasktrail_compile_figures Read = (OwnOnly ? Slot.Own : Slot.WithTasks).get();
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

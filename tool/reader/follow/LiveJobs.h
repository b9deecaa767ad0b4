// Adds records up into tasks and jobs as they come, and delivers each job once
// it is done.

#ifndef TASKTRAIL_READER_FOLLOW_LIVEJOBS_H
#define TASKTRAIL_READER_FOLLOW_LIVEJOBS_H

#include "reader/Following.h"
#include "reader/native/LateTime.h"
#include "reader/native/TaskSums.h"
#include "reader/native/Translator.h"
#include "llvm/ADT/MapVector.h"
#include <forward_list>
#include <list>

namespace tasktrail::native {

/// For a long stretch of records that is being read: the time of the last one
/// of each task and job, or of one of its neighbours.
struct LastUses {
  static constexpr unsigned PerPage = 1024;
  llvm::DenseMap<uint64_t, uint64_t> OfTasks, OfJobs;
  /// The records up to this time have been read, and were written before the
  /// rows were.
  uint64_t ReadUntil = 0;
};

class LiveJobs {
public:
  /// Warnings go to Aside, which is to pass each on once.
  LiveJobs(ChunkFile &File, Catalog &Names, Sink &Into, Sink &Aside);

  /// The rows have just been read, and the records up to now will follow.
  void beginRound(const OpenWork &Read);
  /// Records up to that time may be missing.
  void noteLoss(uint64_t UntilTicks);

  /// Takes a Lane or Jobs record. Records come in order of time.
  template <class Record>
  void visit(const Record &Read, const stored::Thread &By, uint64_t Ticks) {
    On = By;
    LastTicks = std::max(LastTicks, Ticks);
    ++Counts.Records;
    add(Read);
  }
  /// The program has added to a Count record that was read earlier.
  void addCount(uint64_t Task, uint64_t Job, const std::string_view &Name,
                uint64_t Amount);
  bool knows(uint64_t Task, uint64_t Job) const;

  /// Delivers what is done, at the end of a round or partway through one.
  void sweep(uint64_t NowTicks, const LastUses *Ahead = nullptr);
  /// How many entries a sweep looks at.
  size_t sweepSize() const { return Watched.size() + LiveTasks; }

  /// At the end of the log, a slice that a row shows. Returns whether it is
  /// open by the records too.
  bool addOpenSlice(const OpenSlice &Open);
  void addOpenCompile(const OpenCompile &Open);
  /// Delivers all the rest, each with its state.
  void finish(const OpenWork &AtEnd, uint64_t EndTicks);

  /// Fills in the unfinished jobs and, under a selection, the stages.
  void describe(Moment &Now) const;

  uint64_t LastTicks = 0;
  records::Census Counts;

private:
  struct TaskState : TaskSums {
    /// Of its latest record.
    uint64_t Round = 0, LastSeen = 0;
    /// How many slices are open, and the start and thread of the latest.
    uint32_t Open = 0;
    uint64_t EnteredAt = 0;
    stored::Thread EnteredOn;
    bool Worker = false;
    llvm::SmallVector<uint64_t, 2> Threads;
    std::vector<KeptSlice> Kept;
    std::unique_ptr<RareSums> More;

    RareSums &more() {
      return *(More ? More : More = std::make_unique<RareSums>());
    }
  };
  struct JobState {
    uint64_t Number = 0, OwnTask = 0, Round = 0, LastSeen = 0;
    uint64_t Begin = UINT64_MAX;
    uint32_t Site = 0;
    bool Named = false, Parked = false, Slow = false;
    std::string Name, Group, Trace;
    records::JobRef Ref;
    std::map<uint64_t, TaskState> Tasks;
    /// Of the tasks that have been delivered, and of all compiles.
    records::Job Sum;
    uint64_t EndNs = 0;
    std::unique_ptr<CounterSums> Counters;
    std::unique_ptr<LateTime> Late;
    /// Deliveries that wait until the job proves slow, and their texts.
    std::vector<std::function<void()>> Held;
    std::forward_list<std::string> Texts;
  };
  using JobList = std::list<JobState>;

  void add(const stored::Thread &) {}
  void add(const stored::Job &Read);
  void add(const stored::JobDetail &Read);
  void add(const stored::Spawn &Read);
  void add(const stored::Enter &Read);
  void add(const stored::Slice &Read) { addSlice(Read, /*Running=*/false); }
  void add(const stored::Compile &Read);
  void add(const stored::CompileWait &Read);
  void add(const stored::Wait &Read);
  void add(const stored::Usage &Read);
  void add(const stored::Count &Read);
  void add(const stored::Failure &Read);
  void add(const stored::Worker &Read);
  void add(const stored::Format1Job &) {}
  template <class Record> void add(const Record &Read) {
    Counts.Samples += std::is_same_v<Record, stored::Sample>;
    pass(Read);
  }

  /// Delivers a record that needs no assembly, or holds it back.
  template <class Record> void pass(Record Read) {
    if (!Translating)
      return;
    JobState &Of = touch(Read.Job);
    auto Deliver = [this, By = On](const Record &Given) {
      Translate.visit(By);
      Translate.visit(Given);
    };
    if (!SlowerThanNs || Of.Slow)
      return Deliver(Read);
    if (!Of.Number)
      return;
    stored::forEachField(Read, [&](const char *, const auto &Field) {
      keepText(Of, const_cast<std::decay_t<decltype(Field)> &>(Field));
    });
    Of.Held.push_back([Deliver, Read] { Deliver(Read); });
  }
  static void keepText(JobState &, uint64_t) {}
  static void keepText(JobState &In, Text &Of) { keepText(In, Of.Bytes); }
  static void keepText(JobState &In, std::string_view &Bytes) {
    Bytes = In.Texts.emplace_front(Bytes);
  }

  JobState &touch(uint64_t Job);
  /// Null for no task, and for one that is of no use to the sink.
  TaskState *touch(uint64_t Task, JobState &In);
  void warnOfParts();
  void name(JobState &Of);
  void addSlice(const stored::Slice &Read, bool Running);
  void charge(uint64_t Task, uint64_t Job, uint64_t End,
              const records::Times &Added);
  void chargeCompile(const stored::Compile &Read);
  void adoptOldJobs();

  bool isOpen(const TaskState &Task) const;
  bool isPending(const TaskState &Task) const;
  bool isDropped(uint64_t SinceTicks) const;
  records::WorkState stateOf(const JobState &Job) const;
  void releaseIfSlow(JobState &Job, uint64_t UntilNs, bool CutShort = false);
  void sweepTasks(JobState &Job, const LastUses *Ahead);
  void describeTask(uint64_t Number, TaskState &Sums, bool AtEnd);
  void deliverTask(JobState &Job, uint64_t Number, TaskState &Sums, bool AtEnd);
  void deliverSlices(TaskState &Sums);
  bool isWorthGiving(const JobState &Job, uint64_t EndNs, bool Unfinished);
  void deliverJob(JobState &Job, bool AtEnd);
  void forget(JobList &From, JobList::iterator Job);

  ChunkFile &File;
  Catalog &Names;
  Sink &Into, &Aside;
  Channel<records::Job> Jobs;
  Channel<records::Task> Tasks;
  Channel<records::Slice> Slices;
  Translator Translate;
  bool Translating, SumsStages, WantsTasks, WarnedOfParts = false;
  std::optional<uint64_t> SlowerThanNs;

  const OpenWork *Rows = nullptr;
  uint64_t Round = 0, Now = 0;
  /// Records are missing between these times. A full log lacks them for ever.
  uint64_t LostFrom = 0, LostUntil = 0;
  /// Of the jobs that were seen from their start and delivered, the first.
  uint64_t FirstGiven = UINT64_MAX;
  stored::Thread On;
  /// Those that a sweep looks at, and those that are only pending, by age.
  JobList Watched, Parked;
  llvm::DenseMap<uint64_t, JobList::iterator> ByNumber;
  JobState NoJob;
  size_t LiveTasks = 0;
  llvm::MapVector<const records::Stage *, records::StageTotals> SelectedStages;
  /// The one being delivered.
  records::Task Whole;
};

} // namespace tasktrail::native

#endif

// What a log's rows say was unfinished at its end: the slices on each thread,
// with their waits and compiles, and the live coroutines.

#ifndef TASKTRAIL_READER_NATIVE_OPENWORK_H
#define TASKTRAIL_READER_NATIVE_OPENWORK_H

#include "internal/log_rows.h"
#include "reader/native/Survey.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace tasktrail::native {

struct ThreadState;

class OpenWork {
public:
  /// The rows are read once, here, since a running program changes them.
  OpenWork(ChunkFile &File, Catalog &Names, const Survey &Known);

  /// A wait, a compile or a wait for one.
  struct Scope {
    const SiteEntry *At = nullptr;
    uint64_t StartNs = 0;
    /// Of a wait: its time so far, less what has run inside it.
    uint64_t BlockedNs = 0;
  };
  /// An open slice, or what is open on a thread outside any.
  struct Activity {
    uint64_t Task = 0, Job = 0, StartNs = 0;
    uint32_t Thread = 0;
    /// Running or Blocked.
    records::WorkState State = records::WorkState::Running;
    /// Outermost first.
    std::vector<Scope> Inside = {};
  };
  /// A job that has a row.
  struct HeldJob {
    uint64_t Task = 0, StartNs = 0;
    uint32_t Site = 0;
  };

  /// These two give Done for work that no row shows. Any other state lasts to
  /// the end of the log.
  records::WorkState stateOfTask(uint64_t Task) const {
    return stateIn(Tasks, Task);
  }
  records::WorkState stateOfJob(uint64_t Job) const {
    return stateIn(Jobs, Job);
  }
  auto unfinishedJobs() const { return llvm::make_first_range(Jobs); }
  /// The time of the task's open waits.
  uint64_t blockedNs(uint64_t Task) const { return Blocked.lookup(Task); }
  /// Whether a task of the stage that has no slice in the log never ran. If
  /// records were lost, that is believed only where the stage's totals agree.
  bool mayBePending(uint32_t Stage) const {
    return !Lossy || StagesBehind.contains(Stage);
  }

  /// If IsWanted is given, only those of the jobs whose numbers it accepts.
  void
  deliverWaits(Catalog &Names, Sink &Into,
               llvm::function_ref<bool(uint64_t)> IsWanted = nullptr) const;

  uint64_t EndNs;
  std::vector<Activity> Activities;
  /// In the order of their frames.
  std::vector<format::CoroutineRow> Coroutines;
  llvm::DenseMap<uint64_t, HeldJob> HeldJobs;

private:
  using States = llvm::DenseMap<uint64_t, records::WorkState>;
  static records::WorkState stateIn(const States &Known, uint64_t Number) {
    if (Known.empty())
      return records::WorkState::Done;
    auto Found = Known.find(Number);
    return Found == Known.end() ? records::WorkState::Done : Found->second;
  }
  void readThread(ChunkFile &File, Catalog &Names, const ThreadState &Thread);
  void findBlocked();
  void findStagesBehind(ChunkFile &File);
  void note(uint64_t Task, uint64_t Job, records::WorkState State);

  bool Lossy;
  States Tasks, Jobs;
  llvm::DenseMap<uint64_t, uint64_t> Blocked;
  llvm::DenseSet<uint32_t> StagesBehind;
};

} // namespace tasktrail::native

#endif

// Adds tasks, compiles and counters up into jobs.

#ifndef TASKTRAIL_READER_NATIVE_JOBSUMS_H
#define TASKTRAIL_READER_NATIVE_JOBSUMS_H

#include "reader/Caveat.h"
#include "reader/native/LateTime.h"
#include "reader/native/TaskSums.h"

namespace tasktrail::native {

/// Each function takes a job's number, and does nothing for an unknown job or
/// if the sink wants no jobs.
class JobSums {
public:
  JobSums(Catalog &Names, const OpenWork &AtEnd, Sink &Into)
      : Names(Names), AtEnd(AtEnd), Jobs(Into.channel<records::Job>()),
        Joined(Into.Joined), Late(Into), Caveats(Into.channel<Caveat>()) {}

  void addTask(uint64_t Job, const records::Task &Added);
  /// A compile or a wait for one. Numbered says if its task is in the log.
  void addCompile(uint64_t Job, const records::Times &Added, uint64_t EndNs,
                  bool Numbered);
  void addCount(uint64_t Job, const std::string_view &Name, uint64_t Amount);

  /// In the order of their starts: exactly so for up to 65,536 jobs, and else
  /// nearly so.
  void deliver();

private:
  static constexpr unsigned JobsPerPage = 256;
  struct Sum {
    uint64_t BeginNs = UINT64_MAX, EndNs = 0, RunNs = 0, BlockedNs = 0;
    uint64_t Tasks = 0;
    const records::Site *At = nullptr;
    records::WorkState State = records::WorkState::Done;
    bool Seen = false, Running = false;
    bool Failed = false, HasCompiles = false;

    uint64_t beginNs() const { return Tasks ? BeginNs : EndNs; }
  };
  struct Count {
    uint64_t Job;
    const std::string_view *Name;
    uint64_t Amount;
  };

  Sum *sumOf(uint64_t Job);
  bool completeOverwritten(uint64_t Number, records::Job &Given);
  void deliverJob(uint64_t Number, std::vector<records::Counter> Counters);

  Catalog &Names;
  const OpenWork &AtEnd;
  Channel<records::Job> Jobs;
  Joins *Joined;
  LateTime Late;
  Channel<Caveat> Caveats;
  bool AnyOverwritten = false;
  PagedTable<Sum, JobsPerPage> Sums{6 << 20};
  /// Apart, since few jobs have any, and a long log's Sums go to a file.
  PagedTable<records::Times, JobsPerPage> Compiles{4 << 20};
  PagedLists<Count> Counts{4 << 20};
};

} // namespace tasktrail::native

#endif

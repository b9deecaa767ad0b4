// Finds the time that a job's threads spent after the job's own task was over.
//
// Such a thread may be finishing the job's work. Or it may belong to a pool
// that no rule names, which the job happened to start, and be serving others.

#ifndef TASKTRAIL_READER_NATIVE_LATETIME_H
#define TASKTRAIL_READER_NATIVE_LATETIME_H

#include "reader/native/Catalog.h"

namespace tasktrail::native {

class LateTime {
public:
  explicit LateTime(Sink &Into) : Into(Into) {}

  /// Takes each task of a job.
  void addTask(uint64_t Job, const records::Task &Added);
  /// Sets LateNs. All the job's tasks must have been added.
  void finishJob(uint64_t Job, records::Job &Given);
  /// Says which figures are in doubt, if any job has much late time.
  void report(const records::Process *Proc) const;

private:
  static constexpr unsigned JobsPerPage = 256;
  struct Thread {
    uint64_t Job, BeginNs, EndNs, RunNs;
    const records::Site *At;
  };
  /// Of a job's own task, unless that is unfinished or lost.
  struct OwnEnd {
    uint64_t Ns = UINT64_MAX;
  };
  /// Only a job with threads has one.
  struct Sum {
    uint64_t LateNs = 0, LongestNs = 0;
    /// Where the thread with the most late time was started.
    const records::Site *At = nullptr;
  };

  Sink &Into;
  PagedTable<OwnEnd, JobsPerPage> OwnEnds{1 << 20};
  PagedTable<Sum, JobsPerPage> Sums{3 << 20};
  PagedLists<Thread> Threads{2 << 20};

  /// The jobs whose late time matters, and the one that has most.
  uint64_t Doubtful = 0;
  Sum Worst;
  std::string WorstName;
};

} // namespace tasktrail::native

#endif

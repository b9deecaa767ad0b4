// A thread's tasks may come before its job's own, so threads wait in lists
// until the first job of their page is finished.

#include "reader/native/LateTime.h"
#include "reader/Caveat.h"
#include "reader/native/FlowChecks.h"
#include "support/Excess.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

/// Late time matters from this much, if it is also a tenth of the run time.
constexpr uint64_t NotableLateNs = 1'000'000;

void LateTime::addTask(uint64_t Job, const records::Task &Added) {
  uint64_t EndNs = Added.TimeNs + Added.WallNs;
  if (Added.isJob() && !Added.Running)
    OwnEnds[Job].Ns = EndNs;
  if (Added.At && Added.QueueNs &&
      static_cast<const SiteEntry *>(Added.At)->Flags & SiteThread)
    Threads.add(Job / JobsPerPage, {Job, Added.TimeNs + *Added.QueueNs, EndNs,
                                    Added.RunNs, Added.At});
}

void LateTime::finishJob(uint64_t Job, records::Job &Given) {
  Threads.take(Job / JobsPerPage, [&](const Thread &Each) {
    Sum &To = Sums[Each.Job];
    uint64_t FromNs = std::max(Each.BeginNs, OwnEnds[Each.Job].Ns);
    uint64_t LateNs = std::min(Each.RunNs, excess(Each.EndNs, FromNs));
    To.LateNs += LateNs;
    if (LateNs > To.LongestNs) {
      To.LongestNs = LateNs;
      To.At = Each.At;
    }
  });
  const Sum *Of = Sums.find(Job);
  Given.LateNs = Of ? Of->LateNs : 0;
  if (Given.LateNs < NotableLateNs || Given.LateNs < Given.RunNs / 10)
    return;
  ++Doubtful;
  if (Given.LateNs > Worst.LateNs) {
    Worst = *Of;
    WorstName = Given.name();
  }
}

void LateTime::report(const records::Process *Proc) const {
  if (!Doubtful)
    return;
  std::string Detail = formatv(
      "job '{0}' is charged {1} ms that its threads spent after it returned, "
      "most by the one started at {2}{3}; if that is a pool's thread, name the "
      "function that gives it work in a 'spawns' rule",
      WorstName, Worst.LateNs / 1'000'000, placeOf(*Worst.At),
      Doubtful == 1 ? ""
                    : formatv(" ({0} jobs have late time)", Doubtful).str());
  Into.channel<Caveat>()({Proc, "late_threads", Detail, "",
                          "jobs.wall_ns jobs.run_ns jobs.compile_ns"});
}

// Nothing marks the end of a job's work, so no job is delivered before the last
// task has been. Jobs are numbered just before they start, so a short queue
// turns the order of numbers into that of starts.

#include "reader/native/JobSums.h"
#include "reader/native/Counters.h"
#include "reader/native/JobDetails.h"
#include "support/Excess.h"
#include <deque>
#include <queue>

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;

constexpr size_t QueuedJobs = 65536;

namespace {

/// Gives jobs by their starts, earliest first. Most are added in that order,
/// and those need no heap.
class StartQueue {
public:
  size_t size() const { return InOrder.size() + Others.size(); }
  void add(uint64_t BeginNs, uint64_t Job) {
    Start Added(BeginNs, Job);
    if (InOrder.empty() || InOrder.back() < Added)
      InOrder.push_back(Added);
    else
      Others.push(Added);
  }
  uint64_t take() {
    // The latest of all is in InOrder, which is thus the last to be emptied.
    bool IsOther = !Others.empty() && Others.top() < InOrder.front();
    uint64_t Job = (IsOther ? Others.top() : InOrder.front()).second;
    IsOther ? Others.pop() : InOrder.pop_front();
    return Job;
  }

private:
  using Start = std::pair<uint64_t, uint64_t>;
  std::deque<Start> InOrder;
  std::priority_queue<Start, std::vector<Start>, std::greater<>> Others;
};

} // namespace

JobSums::Sum *JobSums::sumOf(uint64_t Job) {
  if (!Jobs || !Names.Jobs.has(Job))
    return nullptr;
  Sum &Found = Sums[Job];
  Found.Seen = true;
  return &Found;
}

void JobSums::addTask(uint64_t Job, const records::Task &Added) {
  Sum *To = sumOf(Job);
  if (!To)
    return;
  ++To->Tasks;
  To->RunNs += Added.RunNs;
  To->Running |= Added.Running;
  To->State = std::min(To->State, Added.State);
  To->BlockedNs += Added.BlockedNs;
  To->BeginNs = std::min(To->BeginNs, Added.TimeNs);
  if (Added.Slices)
    To->EndNs = std::max(To->EndNs, Added.TimeNs + Added.WallNs);
  To->Failed |= Added.Failed && Added.isJob();
  Late.addTask(Job, Added);
  if (Added.isJob())
    To->At = Added.At;
}

void JobSums::addCompile(uint64_t Job, const records::Times &Added,
                         uint64_t EndNs, bool Numbered) {
  Sum *To = sumOf(Job);
  if (!To)
    return;
  addCompiles(Compiles[Job], Added);
  To->HasCompiles = true;
  To->EndNs = std::max(To->EndNs, EndNs);
  // Of a task that is only counted, this much of the run time is known.
  if (!Numbered)
    To->RunNs += Added.CompileNs + Added.CompileWaitNs;
}

void JobSums::addCount(uint64_t Job, const std::string_view &Name,
                       uint64_t Amount) {
  if (sumOf(Job))
    Counts.add(Job / JobsPerPage, {Job, &Name, Amount});
}

/// A job that began before a ring's oldest record lacks some of its tasks. It
/// is worth showing if it is unfinished, or took a tenth of the time that the
/// log has kept. Returns whether it is.
bool JobSums::completeOverwritten(uint64_t Number, records::Job &Given) {
  std::optional<JobNames::Start> Began = Names.Jobs.overwrittenStart(Number);
  if (!Began)
    return true;
  uint64_t KeptNs = excess(AtEnd.EndNs, Names.Proc->OverwrittenNs);
  uint64_t EndNs = Given.TimeNs + Given.WallNs;
  Given.TimeNs = Began->Ns;
  Given.WallNs = excess(EndNs, Began->Ns);
  if (Given.State == records::WorkState::Done && Given.WallNs < KeptNs / 10)
    return false;
  Given.At = Names.site(Began->Site);
  if (!std::exchange(AnyOverwritten, true))
    Caveats(
        {Names.Proc, "jobs_partly_overwritten",
         "the jobs that began before the log's overwritten_ns have their "
         "start and wall time, but lack the tasks and compiles of that time",
         "",
         "jobs.run_ns jobs.tasks jobs.compile_ns jobs.blocked_ns "
         "why.duration_ns"});
  return true;
}

void JobSums::deliverJob(uint64_t Number,
                         std::vector<records::Counter> Counters) {
  const records::JobRef *Named = Names.Jobs.find(Number);
  const Sum &Of = *Sums.find(Number);
  records::Job Given;
  static_cast<records::Record &>(Given) = {Names.Proc, Named->Task, Named,
                                           Of.beginNs()};
  if (Of.HasCompiles)
    static_cast<records::Times &>(Given) = *Compiles.find(Number);
  // The rows also know of tasks that are only counted.
  records::WorkState ByRows = AtEnd.stateOfJob(Number);
  uint64_t EndNs = ByRows == records::WorkState::Done
                       ? Of.EndNs
                       : std::max(Of.EndNs, AtEnd.EndNs);
  Given.State = std::min(Of.State, ByRows);
  Given.BlockedNs = Of.BlockedNs;
  Given.WallNs = excess(EndNs, Of.beginNs());
  Given.RunNs = std::max(Of.RunNs, Given.CompileNs + Given.CompileWaitNs);
  Given.At = Of.At;
  Given.Tasks = Of.Tasks;
  Given.Running = Of.Running;
  Given.Counters = std::move(Counters);
  Given.Failed = Of.Failed;
  Late.finishJob(Number, Given);
  if (!completeOverwritten(Number, Given))
    return;
  if (Joined && Joined->phase() != Joins::Phase::Done)
    return Joined->offer(Given, Number,
                         Names.Details ? Names.Details->links(Number)
                                       : Joins::Links());
  if (Joined)
    Joined->complete(Given, Number);
  Jobs(Given);
}

void JobSums::deliver() {
  StartQueue Queue;
  DenseMap<uint64_t, std::vector<records::Counter>> QueuedCounters;
  auto DeliverDownTo = [&](size_t Keep) {
    while (Queue.size() > Keep) {
      uint64_t Number = Queue.take();
      std::vector<records::Counter> Counters;
      if (auto Found = QueuedCounters.find(Number);
          Found != QueuedCounters.end()) {
        Counters = std::move(Found->second);
        QueuedCounters.erase(Found);
      }
      deliverJob(Number, std::move(Counters));
    }
  };

  // An unfinished job may have no record left.
  if (Names.Proc->OverwrittenNs)
    for (uint64_t Job : AtEnd.unfinishedJobs())
      sumOf(Job);
  for (uint64_t Page : Sums.pages()) {
    DenseMap<uint64_t, CounterSums> OfPage;
    Counts.take(Page, [&](const Count &Each) {
      OfPage[Each.Job].add(*Each.Name, Each.Amount);
    });
    for (auto &[Number, Counters] : OfPage)
      QueuedCounters[Number] = std::move(Counters.Sums);
    for (uint64_t Number = Page * JobsPerPage, End = Number + JobsPerPage;
         Number != End; ++Number)
      if (const Sum *Of = Sums.find(Number); Of->Seen)
        Queue.add(Of->beginNs(), Number);
    // Jobs with many counters make the queue shorter.
    size_t Counters = 0;
    for (const auto &[Number, Unused] : OfPage)
      Counters += QueuedCounters[Number].size();
    DeliverDownTo(QueuedJobs / (1 + Counters / JobsPerPage / 8));
  }
  DeliverDownTo(0);
  Late.report(Names.Proc);
}

// Findings about how processes ended: a crash, and what was still running.

#include "analysis/Display.h"
#include "report/sections/Part.h"

namespace tasktrail::report {
namespace {

class EndingsPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "endings"; }

  void start(ParserContext &Context) override {
    Context.on<records::Process>([this](const records::Process &Proc) {
      if (!Proc.Ended && !Crashes++)
        FirstCrashed = processName(Proc);
    });
    Context.on<records::RunningTask>(
        [this](const records::RunningTask &Task) { addRunning(Task); });
  }

private:
  void addRunning(const records::RunningTask &Task) {
    // A process may well exit while workers, which have no job, still wait.
    if (Task.Proc->Ended && !Task.Job)
      return;
    std::string Line = "Task " + Task.Task.str() +
                       (Task.Job ? " of job " + excerpt(Task.Job->Name) : "") +
                       ", from " + siteAndObject(Task.At) +
                       ", had been running for " +
                       displayDuration(int64_t(Task.RunningForNs));
    if (Task.Proc->Ended)
      Unfinished.push_back(std::move(Line));
    else
      (Task.Job ? CrashedInJobs : CrashedInNoJob).push_back(std::move(Line));
  }

  void raiseWith(Finding Found, const std::vector<std::string> &Lines) {
    for (const std::string &Line : Lines)
      Found.addLine(Line);
    if (Lines.size() > Found.Lines.size())
      Found.Lines.emplace_back(
          "and " + counted(Lines.size() - Found.Lines.size(), "other"));
    raise(std::move(Found));
  }

  void present() override {
    CrashedInJobs.insert(CrashedInJobs.end(), CrashedInNoJob.begin(),
                         CrashedInNoJob.end());
    if (Crashes)
      raiseWith({Finding::Level::Incomplete,
                 counted(Crashes, "process") + " did not exit normally (" +
                     FirstCrashed + (Crashes > 1 ? ", …" : "") +
                     "): a crash, a kill, or still running"},
                CrashedInJobs);
    if (!Unfinished.empty())
      raiseWith({Finding::Level::Warning, "The log ends in the middle of a job",
                 addressOf("Jobs")},
                Unfinished);
  }

  uint64_t Crashes = 0;
  std::string FirstCrashed;
  std::vector<std::string> CrashedInJobs, CrashedInNoJob, Unfinished;
};

const Registered<PartEntry> Entry({"endings", makePart<EndingsPart>});

} // namespace
} // namespace tasktrail::report

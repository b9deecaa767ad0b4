// Findings about the run and its log: a crash, lost records, a failed parser.

#include "parsers/Display.h"
#include "parsers/report/Part.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace tasktrail::report {
namespace {

/// Without the log's folder, so that a moved log gives the same report.
std::string detailOf(const records::Problem &Problem) {
  StringRef Detail = Problem.Detail;
  if (Problem.Proc && Detail.starts_with(Problem.Proc->Path))
    Detail = Detail.drop_front(Problem.Proc->Path.size() -
                               sys::path::filename(Problem.Proc->Path).size());
  return excerpt(Detail);
}

class HealthPart final : public Part {
public:
  std::string name() const override { return "health"; }

  void start(ParserContext &Context) override {
    Context.on<records::Process>([this](const records::Process &Proc) {
      if (!Proc.Ended && !Crashes++)
        FirstCrashed = processName(Proc);
    });
    Context.on<records::RunningTask>(
        [this](const records::RunningTask &Task) { addRunning(Task); });
    Context.on<records::Problem>([this](const records::Problem &Problem) {
      Tally &Seen = Problems[std::string(Problem.Name)];
      Seen.Count += Problem.Count;
      Seen.Found.addLine(detailOf(Problem));
    });
  }

private:
  struct Tally {
    uint64_t Count = 0;
    Finding Found{Finding::Level::Incomplete, ""};
  };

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
      Found.Lines.push_back(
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
    for (auto &[Name, Seen] : Problems) {
      Seen.Found.Headline = Name == "parser_failed"
                                ? counted(Seen.Count, "parser") + " failed"
                                : "Records were lost or damaged: " + Name +
                                      " ×" + displayCount(int64_t(Seen.Count));
      raise(std::move(Seen.Found));
    }
  }

  uint64_t Crashes = 0;
  std::string FirstCrashed;
  std::vector<std::string> CrashedInJobs, CrashedInNoJob, Unfinished;
  std::map<std::string, Tally> Problems;
};

/// Parts finish by name, and this one must hear of the others' failures.
const Registered<PartEntry> Entry({"~health", makePart<HealthPart>});

} // namespace
} // namespace tasktrail::report

// Scans the files in parallel, then reports on stderr and proposes on stdout.
//
// `tasktrail scan` has checked the options, and has their help.

#include "scan/Proposals.h"
#include "scan/Unit.h"
#include "support/Text.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/ThreadPool.h"
#include <mutex>

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::scan;

static cl::opt<std::string> Build("build"), Rules("rules"),
    Compiler("compiler"), Include("include");
static cl::opt<unsigned> Jobs("jobs");
static cl::opt<bool> AllSites("all-sites");
static cl::list<std::string> Headers("headers"), Paths(cl::Positional);

namespace {

/// Merges in the database's order, so that timing cannot change the output.
class Totals {
public:
  explicit Totals(ArrayRef<Compilation> Units) : Units(Units) {}

  void add(size_t Index, UnitFindings Found);

  RuleReport Report;
  Library Code;
  size_t Failures = 0;

private:
  void showProgress(size_t Index) const;

  ArrayRef<Compilation> Units;
  std::mutex Lock;
  std::map<size_t, UnitFindings> Waiting;
  size_t Merged = 0;
};

} // namespace

constexpr char ClearLine[] = "\r\033[K";

void Totals::showProgress(size_t Index) const {
  size_t Done = Merged + Waiting.size();
  if (errs().is_displayed()) {
    if (Done != Units.size())
      errs() << "[" << Done << "/" << Units.size() << "] "
             << terminalSafe(
                    StringRef(shortPath(Units[Index].File)).take_back(60));
  } else if (Done % 100 == 0) {
    errs() << "scanned " << Done << " of " << Units.size() << " files\n";
  }
}

void Totals::add(size_t Index, UnitFindings Found) {
  std::lock_guard<std::mutex> Guard(Lock);
  if (errs().is_displayed())
    errs() << ClearLine;
  Waiting.emplace(Index, std::move(Found));
  for (; !Waiting.empty() && Waiting.begin()->first == Merged; ++Merged) {
    UnitFindings Next = std::move(Waiting.extract(Waiting.begin()).mapped());
    if (!Next.Problem.empty()) {
      ++Failures;
      errs() << "warning: " << terminalSafe(shortPath(Units[Merged].File))
             << " does not compile, so sites may be missed: "
             << terminalSafe(Next.Problem) << "\n";
    }
    if (!Next.LeftAlone.empty())
      errs() << "warning: the plugin leaves "
             << terminalSafe(shortPath(Units[Merged].File))
             << " alone: " << Next.LeftAlone << "\n";
    Report.merge(std::move(Next.Rules));
    Code.merge(std::move(Next.Code));
  }
  showProgress(Index);
}

static int fail(const Twine &Message) {
  errs() << "tasktrail: error: " << terminalSafe(Message.str()) << "\n";
  return 2;
}

static std::string counted(size_t Count, const std::string &Noun) {
  return std::to_string(Count) + " " + Noun + (Count == 1 ? "" : "s");
}

int main(int Count, const char **Words) {
  sys::PrintStackTraceOnErrorSignal(Words[0]);
  EnablePrettyStackTrace();
  setBugReportMsg("tasktrail scan crashed; name paths to scan the rest.\n");
  cl::ParseCommandLineOptions(Count, Words);

  std::vector<std::string> Requested;
  for (const std::string &Path : Headers) {
    if (!sys::fs::exists(Path))
      return fail("--headers: there is no " + Path);
    Requested.push_back(resolvedPath(Path));
  }
  Expected<std::vector<Compilation>> Units =
      readDatabase(Build, Paths, Compiler);
  if (!Units)
    return fail(toString(Units.takeError()));

  Totals All(*Units);
  DefaultThreadPool Pool(hardware_concurrency(Jobs));
  for (size_t I = 0; I != Units->size(); ++I) {
    Compilation &Unit = (*Units)[I];
    if (!Rules.empty())
      Unit.RulesFile = Rules;
    // The launcher supplies the public header, unseen by the database.
    Unit.Words.insert(Unit.Words.begin() + 1, "-idirafter" + Include);
    Pool.async([&, I] {
      PrettyStackTraceString Context((*Units)[I].File.c_str());
      All.add(I, scanUnit((*Units)[I], Requested));
    });
  }
  Pool.wait();

  size_t Errors = All.Report.print(errs(), AllSites ? SIZE_MAX : 5,
                                   proposableNames(All.Code));
  size_t Proposed = printProposals(All.Code, outs());
  outs().flush();
  if (std::error_code Failed = outs().error()) {
    outs().clear_error();
    return fail("cannot write the output: " + Failed.message());
  }
  errs() << "scanned " << counted(Units->size(), "file") << ": "
         << counted(Errors, "error") << " in the rules, "
         << counted(Proposed, "rule") << " proposed\n";
  if (All.Failures == Units->size())
    return fail(
        "no file compiles; if the build generates headers, build first");
  if (!All.Report.Faults.empty())
    return 2;
  return Errors ? 1 : 0;
}

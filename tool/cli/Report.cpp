// tasktrail report: one offline folder, from the bundled parsers and the
// user's.

#include "analysis/Display.h"
#include "analysis/OutsideParser.h"
#include "cli/LogSession.h"
#include "report/Folder.h"
#include "report/ParserSections.h"
#include "report/Problems.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::report;

namespace {

struct LoadedParser {
  std::unique_ptr<Parser> Analysis;
  ParserSections Sections;
};

} // namespace

/// Gives each a name of its own, since its files are kept under it.
static Error loadParsers(const Arguments &Given,
                         std::vector<LoadedParser> &Loaded) {
  std::set<std::string> Taken{DataFolder};
  for (const PartEntry &Bundled : Registered<PartEntry>::all())
    Taken.emplace(Bundled.Name);
  for (StringRef Path : Given.all("parser")) {
    Expected<std::unique_ptr<Parser>> Analysis = loadParser(Path);
    if (!Analysis)
      return Analysis.takeError();
    std::string Name = (*Analysis)->name();
    for (unsigned Number = 2; !Taken.insert(Name).second; ++Number)
      Name = (*Analysis)->name() + "-" + std::to_string(Number);
    Loaded.push_back({std::move(*Analysis), ParserSections(Name)});
  }
  return Error::success();
}

static void writeIfFile(Folder &Target, std::string_view ParserName,
                        const Output &Piece) {
  if (const auto *Written = std::get_if<File>(&Piece))
    Target.append(pathOfFile(ParserName, Written->Name), Written->Content);
}

static Expected<int> writeReport(const Arguments &Given) {
  StringRef Path = Given.value("output").value_or("tasktrail-report");
  Expected<LogSession> Session = LogSession::open(Given, 0);
  if (!Session)
    return Session.takeError();
  // It keeps what the parsers point to, so it must outlive them.
  Driver Parsers;
  std::vector<LoadedParser> Loaded;
  if (Error Failed = loadParsers(Given, Loaded))
    return std::move(Failed);
  Folder Target(Path);
  if (Error Failed = Target.open())
    return std::move(Failed);

  Problems Damage(Parsers.sink(), Session->path());
  for (LoadedParser &Each : Loaded)
    Parsers.add(*Each.Analysis, [&](Output Piece) {
      writeIfFile(Target, Each.Sections.name(), Piece);
      Each.Sections.add(std::move(Piece));
    });
  Storage Shared(Target);
  std::vector<std::unique_ptr<Part>> Parts;
  for (const PartEntry &Bundled : Registered<PartEntry>::all())
    Parsers.add(
        *Parts.emplace_back(Bundled.Create(Shared)),
        [&](const Output &Piece) { writeIfFile(Target, Bundled.Name, Piece); });
  Expected<int> Status = Session->run(Parsers);
  if (!Status)
    return Status;

  Page Report(Parsers.caveats());
  for (std::unique_ptr<Part> &Each : Parts)
    Report.add(std::move(Each->Result));
  Report.add(Damage.take());
  if (const std::string &Flags = Session->selectionText(); !Flags.empty())
    Report.add(
        {{},
         {{Finding::Level::Note, "Only a part of the log is here: " + Flags}},
         {},
         /*IsDamaged=*/false,
         /*IsSelection=*/true});
  for (const LoadedParser &Each : Loaded)
    Each.Sections.addTo(Report);
  Shared.JobBlocks.write();
  Target.append("index.html",
                Report.takeHtml(Shared.Stored, Parsers.sink().processes()));
  if (Error Failed = Target.commit())
    return std::move(Failed);
  SmallString<128> Index(Path);
  sys::path::append(Index, "index.html");
  outs() << terminalSafe(Index.str()) << "\n";
  return Status;
}

static const Registered<Command> Entry(
    {"report", "[LOG]", "Write an HTML report that opens offline",
     "tasktrail report -o report",
     withLogFlags({{"output", "DIR",
                    "A new folder or an earlier report (tasktrail-report)",
                    'o'},
                   {"parser", "PATH",
                    "Also run this parser; may be given several times"}}),
     writeReport});

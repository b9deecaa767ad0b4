// tasktrail export: the log in another tool's format.

#include "export/Export.h"
#include "analysis/StageSum.h"
#include "cli/LogFiles.h"
#include "cli/LogSession.h"
#include "cli/OutputFile.h"
#include "cli/SelectionFlags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace llvm;
using namespace tasktrail;

static Expected<const ExportFormat *> chooseFormat(const Arguments &Given) {
  std::optional<StringRef> Name = Given.value("to");
  std::vector<StringRef> Names;
  for (const ExportFormat &Format : Registered<ExportFormat>::all()) {
    if (Name == Format.Name)
      return &Format;
    Names.push_back(Format.Name);
  }
  return usageError(
      (Name ? "--to=" + *Name + " is no format" : "--to is missing") +
      "; choose one of " + join(Names, ", "));
}

/// Reads the processes alone, to find the earliest start, and to refuse to
/// write over one of the log's own files.
static Error surveyLog(LogSession &Session, StringRef Target,
                       uint64_t &Earliest) {
  Earliest = UINT64_MAX;
  bool IsSource = false;
  auto AddProcess = [&](const records::Process &Proc) {
    Earliest = std::min(Earliest, Proc.StartUnixNs);
    IsSource |= sys::fs::equivalent(Proc.Path, Target);
  };
  if (Error Failed =
          Session.survey<records::Process>(AddProcess, /*Selected=*/true))
    return Failed;
  return IsSource
             ? fileError(Target, "this is part of the log; choose another -o")
             : Error::success();
}

namespace {

/// The first few of any number of names.
class SomeNames {
public:
  void add(std::string_view Name) {
    constexpr size_t Most = 10;
    Names.emplace(Name);
    if (Names.size() > Most) {
      Names.erase(std::prev(Names.end()));
      More = true;
    }
  }
  bool empty() const { return Names.empty(); }
  std::string str() const {
    return empty() ? "none" : join(Names, ", ") + (More ? " and more" : "");
  }

private:
  std::set<std::string> Names;
  bool More = false;
};

} // namespace

/// It is a finding if the log has samples, and the flags chose none of them.
static Expected<int> explainEmptyProfile(LogSession &Session, int Status) {
  SomeNames Stages, Jobs;
  auto AddSample = [&](const records::Sample &Given) {
    Stages.add(stageName(Given.In));
    if (Given.Job)
      Jobs.add(Given.Job->Name);
  };
  if (Error Failed =
          Session.survey<records::Sample>(AddSample, /*Selected=*/false))
    return std::move(Failed);
  if (Stages.empty()) {
    tell("note: the log has no samples; record with --stages or --task-limit");
    return Status;
  }
  tell("no sample matches; stages with samples: " + Stages.str() +
       "; jobs: " + Jobs.str());
  return ExitFinding;
}

/// A stream is written as it comes. Any other file is replaced again and again.
static Expected<int> exportAsItGrows(LogSession &Session,
                                     const ExportFormat &Format,
                                     ExportSettings &Settings, StringRef Path) {
  bool Rewrites = Format.Has & ExportFormat::Rewrites && Path != "-";
  std::string Failure;
  std::error_code Unopened;
  std::optional<raw_fd_ostream> Stream;
  if (!Rewrites)
    Stream.emplace(Path, Unopened, sys::fs::OF_Append);
  if (Unopened)
    return fileError(Path, Unopened.message());
  if (Rewrites)
    Settings.Replace = [&](const std::string &Whole) {
      if (Error Failed = writeOutput(Path, [&](raw_ostream &Out) {
            Out << Whole;
            return Error::success();
          }))
        Failure = toString(std::move(Failed));
    };
  auto Write = [&](const Output &Piece) {
    const std::string &Bytes = std::get<File>(Piece).Content;
    if (Rewrites)
      return Settings.Replace(Bytes);
    (*Stream << Bytes).flush();
    if (Stream->has_error())
      Failure = toString(fileError(Path, Stream->error().message()));
    Stream->clear_error();
  };
  Session.HasEnough = [&] { return !Failure.empty(); };

  std::unique_ptr<Export> Writer = Format.Create(Settings);
  Driver Parsers;
  Parsers.add(*Writer, Write);
  Parsers.sink().watch<Pause>([&](const Pause &) { Writer->pause(); });
  Expected<int> Status = Session.run(Parsers);
  if (Status && Parsers.failed())
    return fileError(Path, "the export failed");
  if (Status && !Failure.empty())
    return usageError(Failure);
  return Status;
}

static Expected<int> exportLog(const Arguments &Given) {
  const ExportFormat *Format = nullptr;
  ExportSettings Settings;
  if (Error Failed = chooseFormat(Given).moveInto(Format))
    return std::move(Failed);
  bool OfSamples = Format->Has & ExportFormat::OfSamples;
  if (Given.has("stage") && !OfSamples)
    return usageError("--stage chooses samples, so it does not go with --to=" +
                      Format->Name);
  if (Error Failed = nameList(Given, "stage").moveInto(Settings.Stages))
    return std::move(Failed);
  StringRef Path = Given.value("output").value_or("-");
  bool IsRaw = Format->Has & ExportFormat::Raw;
  if (Path == "-" && IsRaw && outs().is_displayed())
    return usageError("--to=" + Format->Name +
                      " is not fit for a terminal; name a file with -o");

  Expected<LogSession> Session = LogSession::open(Given, 0);
  if (!Session)
    return Session.takeError();
  Settings.Follows = Session->follows();
  if (Settings.Follows && Path != "-" && sys::fs::is_regular_file(Path) &&
      expectedToOptional(isLogFile(Path)) == true)
    return fileError(Path, "this is a log; choose another -o");
  if (Settings.Follows &&
      Format->Has & (ExportFormat::Streams | ExportFormat::Rewrites))
    return exportAsItGrows(*Session, *Format, Settings, Path);
  if (Settings.Follows && !(Format->Has & ExportFormat::Gathers))
    return usageError("--to=" + Format->Name +
                      " needs the whole log; --follow goes with jsonl, otlp, "
                      "perfetto and prometheus");
  if (!Settings.Follows &&
      (Format->Has & ExportFormat::NeedsOrigin || sys::fs::exists(Path)))
    if (Error Failed = surveyLog(*Session, Path, Settings.OriginUnixNs))
      return std::move(Failed);

  int Status = ExitDone;
  if (Error Failed = writeOutput(Path, [&](raw_ostream &Out) -> Error {
        Settings.Append = [&](std::string_view Bytes) { Out << Bytes; };
        std::unique_ptr<Export> Writer = Format->Create(Settings);
        Driver Parsers;
        Parsers.add(*Writer, [&](Output Piece) {
          Out << std::get<File>(Piece).Content;
        });
        if (Error Unread = Session->run(Parsers).moveInto(Status))
          return Unread;
        if (Parsers.failed())
          return fileError(Path, "the export failed");
        return Error::success();
      }))
    return std::move(Failed);

  if (OfSamples && !Settings.HasSamples)
    return explainEmptyProfile(*Session, Status);
  return Status;
}

static const Registered<Command> Entry(
    {"export", "[LOG]", "Write the log for another tool",
     "tasktrail export --to=perfetto -o trace.json",
     withLogFlags(
         {{"to", "FORMAT",
           "jsonl, perfetto, otlp, prometheus, pprof, folded or torch-trace"},
          {"output", "FILE", "Where to write; standard output if left out",
           'o'},
          {"stage", "LIST", "For pprof and folded: only these stages"},
          followFlag(),
          foreverFlag()}),
     exportLog});

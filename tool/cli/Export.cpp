// tasktrail export: the log in another tool's format.

#include "export/Export.h"
#include "cli/ListingCommand.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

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

static Error readFilter(const Arguments &Given, StringRef FlagName,
                        const ExportFormat &Format, std::string &List) {
  if (Given.has(FlagName) && !(Format.Has & ExportFormat::OfSamples))
    return usageError("--" + FlagName + " chooses samples, so it does not go " +
                      "with --to=" + Format.Name);
  return nameList(Given, FlagName).moveInto(List);
}

/// Reads the processes alone, to find the earliest start, and to refuse to
/// write over one of the log's own files.
static Error surveyLog(LogSession &Session, StringRef Target,
                       uint64_t &Earliest) {
  Earliest = UINT64_MAX;
  bool IsSource = false;
  Driver Pass;
  Pass.sink().subscribe(records::Process::Kind, [&](const void *Given) {
    const auto &Proc = *static_cast<const records::Process *>(Given);
    Earliest = std::min(Earliest, Proc.StartUnixNs);
    IsSource |= sys::fs::equivalent(Proc.Path, Target);
  });
  Session.TellProblems = false;
  Expected<int> Status = Session.run(Pass);
  Session.TellProblems = true;
  if (!Status)
    return Status.takeError();
  return IsSource
             ? fileError(Target, "this is part of the log; choose another -o")
             : Error::success();
}

static std::string someOf(const std::set<std::string> &Names) {
  constexpr size_t Most = 10;
  auto End = std::next(Names.begin(), std::min(Names.size(), Most));
  return Names.empty() ? "none"
                       : join(Names.begin(), End, ", ") +
                             (End == Names.end() ? "" : " and more");
}

/// Returns whether the filter is at fault.
static bool explainEmptyProfile(const SampleFilter &Filter) {
  if (Filter.SeenStages.empty())
    tell("note: the log has no samples; record with --stages or --task-limit");
  else
    tell("no sample matches; stages with samples: " +
         someOf(Filter.SeenStages) + "; jobs: " + someOf(Filter.SeenJobs));
  return !Filter.SeenStages.empty();
}

/// A regular file is replaced only by a whole export.
static Error writeTo(StringRef Path, function_ref<Error(raw_ostream &)> Write) {
  auto WriteAll = [&](raw_fd_ostream &Out) {
    Error Failed = Write(Out);
    Out.flush();
    std::error_code Cause = Out.error();
    Out.clear_error();
    return Failed || !Cause ? std::move(Failed)
                            : fileError(Path, Cause.message());
  };
  if (Path == "-" || (sys::fs::exists(Path) &&
                      sys::fs::get_file_type(Path, /*Follow=*/false) !=
                          sys::fs::file_type::regular_file)) {
    std::error_code Failed;
    raw_fd_ostream Out(Path, Failed);
    return Failed ? fileError(Path, Failed.message()) : WriteAll(Out);
  }
  Expected<sys::fs::TempFile> Draft =
      sys::fs::TempFile::create(Path + ".%%%%%%.tmp");
  if (!Draft)
    return fileError(Path, toString(Draft.takeError()));
  raw_fd_ostream Out(Draft->FD, /*shouldClose=*/false);
  if (Error Failed = WriteAll(Out))
    return joinErrors(std::move(Failed), Draft->discard());
  if (Error Failed = Draft->keep(Path))
    return fileError(Path, toString(std::move(Failed)));
  return Error::success();
}

static Expected<int> exportLog(const Arguments &Given) {
  const ExportFormat *Format = nullptr;
  ExportSettings Settings;
  if (Error Failed = chooseFormat(Given).moveInto(Format))
    return std::move(Failed);
  if (Error Failed =
          readFilter(Given, "stage", *Format, Settings.Filter.Stages))
    return std::move(Failed);
  if (Error Failed = readFilter(Given, "job", *Format, Settings.Filter.Jobs))
    return std::move(Failed);
  StringRef Path = Given.value("output").value_or("-");
  bool IsRaw = Format->Has & ExportFormat::Raw;
  if (Path == "-" && IsRaw && outs().is_displayed())
    return usageError("--to=" + Format->Name +
                      " is not fit for a terminal; name a file with -o");

  Expected<LogSession> Session = LogSession::open(Given, 0);
  if (!Session)
    return Session.takeError();
  if (Format->Has & ExportFormat::NeedsOrigin || sys::fs::exists(Path))
    if (Error Failed = surveyLog(*Session, Path, Settings.OriginUnixNs))
      return std::move(Failed);

  int Status = ExitDone;
  std::unique_ptr<Export> Writer = Format->Create(Settings);
  if (Error Failed = writeTo(Path, [&](raw_ostream &Out) -> Error {
        Driver Parsers;
        Parsers.add(*Writer, [&](Output Piece) {
          Out << std::get<File>(Piece).Content;
        });
        if (Error Unread = Session->run(Parsers).moveInto(Status))
          return Unread;
        if (Parsers.sink().problems().count("parser_failed"))
          return fileError(Path, "the export failed");
        return Error::success();
      }))
    return std::move(Failed);

  if (Format->Has & ExportFormat::OfSamples && !Settings.Filter.AdmittedAny &&
      explainEmptyProfile(Settings.Filter))
    return ExitFinding;
  return Status;
}

static const Registered<Command> Entry(
    {"export", "[LOG]", "Write the log for another tool",
     "tasktrail export --to=perfetto -o trace.json",
     withLogFlags({{"to", "FORMAT",
                    "jsonl, perfetto, pprof, folded or torch-trace"},
                   {"output", "FILE",
                    "Where to write; standard output if left out", 'o'},
                   {"stage", "LIST", "For pprof and folded: only these stages"},
                   {"job", "LIST", "For pprof and folded: only these jobs"}}),
     exportLog});

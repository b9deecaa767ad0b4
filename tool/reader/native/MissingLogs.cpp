// Reads what a process leaves when it has no log to give: a note of why it
// could not write one, or an empty file if it was killed between making and
// filling it. Either is a process with a problem and no records.

#include "internal/log_folder.h"
#include "internal/log_format.h"
#include "reader/Log.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace tasktrail;

/// From a name like PROGRAM[.rankN].PID[-N].EXTENSION.
static std::optional<records::Process> processNamedBy(StringRef Path) {
  auto [Program, Pid] = sys::path::stem(Path).rsplit('.');
  records::Process Named;
  if (Pid.split('-').first.getAsInteger(10, Named.Pid))
    return std::nullopt;
  StringRef Rank = Program.rsplit('.').second;
  if (int Number; Rank.consume_front("rank") && !Rank.getAsInteger(10, Number))
    Named.Rank = Number;
  return Named;
}

static bool isMissingLog(StringRef Start, StringRef Path) {
  return (errorOfLostLog(Path) ||
          (Start.empty() && Path.ends_with(format::FileExtension))) &&
         processNamedBy(Path);
}

static Error readMissingLog(Input &File, Sink &Into) {
  std::optional<records::Process> Named = processNamedBy(File.name());
  if (!Named || !Into.selects(Named->Rank))
    return Error::success();
  Named->Path = Into.save(File.name());
  Named->Format = "tasktrail";
  int Cause = errorOfLostLog(Named->Path);
  Named->Ended = Cause != 0;
  records::Census Nothing;
  Nothing.Proc = &Into.beginProcess(*Named);
  std::string Who = (File.name() + ": process " + Twine(Named->Pid)).str();
  if (Cause)
    Into.problem(Nothing.Proc, "missing_log",
                 Who + " could not write its log: " + sys::StrError(Cause));
  else
    Into.problem(Nothing.Proc, UncleanExit,
                 Who +
                     " ended before it wrote anything, or its log was emptied");
  Into.channel<records::Census>()(Nothing);
  return Error::success();
}

static const Registered<InputFormat>
    MissingEntry({"", isMissingLog, readMissingLog, /*HasMagic=*/false,
                  [](StringRef) { return std::pair(INT64_MAX, uint64_t()); }});

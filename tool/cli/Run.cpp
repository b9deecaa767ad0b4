// tasktrail run: records a program.

#include "cli/Binary.h"
#include "cli/Child.h"
#include "cli/Command.h"
#include "cli/DropFolder.h"
#include "cli/OptionFlags.h"
#include "cli/RunFolder.h"
#include "cli/RunOutcome.h"
#include "internal/options.h"
#include "reader/native/Ending.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace tasktrail;

/// Refuses a command that a dry run is sure not to stop, and warns of one that
/// it may not.
static Error checkDryRun(ArrayRef<StringRef> Words) {
  std::vector<std::string> First = findPrograms(Words.take_front());
  if (First.empty())
    return Error::success();
  if (findMainHook(First[0]) == MainHook::Absent)
    return usageError("--dry-run cannot stop " + Words[0] +
                      ": its main was not compiled with tasktrail, as one from "
                      "a prebuilt library such as libgtest_main is not; "
                      "compile a main of your own, or leave out --dry-run");
  if (none_of(findPrograms(Words), [](const std::string &Path) {
        return findMainHook(Path) == MainHook::Present;
      }))
    tell("warning: --dry-run stops only a main that was compiled with "
         "tasktrail, and none was found in this command, so " +
         Words[0] + " may run in full");
  return Error::success();
}

static Expected<int> record(const Arguments &Given) {
  Expected<std::string> Text = optionsText(Given);
  if (!Text)
    return Text.takeError();
  std::string Scratch = *Text;
  Options Used = Options::defaults();
  OptionError Unused;
  Used.parse(Scratch.data(), Unused);
  if (Given.value("dir") == "")
    return usageError("-o needs the name of a folder");
  if (Used.DryRun)
    if (Error Failed = checkDryRun(Given.Operands))
      return std::move(Failed);

  Expected<RunFolder> Folder =
      RunFolder::claim(Given.value("dir").value_or(Used.Dir));
  if (!Folder)
    return Folder.takeError();
  Folder->markLatest();
  appendOption(*Text, "dir", Folder->Absolute);
  setenv(OptionsVariable, Text->c_str(), /*replace=*/1);
  setenv(ForwardedOptionsVariable, Text->c_str(), /*replace=*/1);

  DropFolder ForOtherUsers(Folder->Absolute);
  RunOutcome Outcome(*Folder, Used, Given.Operands);
  Expected<ChildResult> Result = runChild(Given.Operands);
  ForOtherUsers.collect();
  if (!Result)
    return Result.takeError();
  native::noteDeath(Folder->files(), Result->Pid, Result->Signal);
  Outcome.tellLosses(*Result);
  if (Folder->hasLogs() && !Given.has("dir") && Folder->Rank.value_or(0) == 0)
    tell("the log is in " + Folder->Shown + "; try `tasktrail summary`");
  Folder->abandon();
  return Result->Status;
}

static const Registered<Command>
    Entry({"run", "-- PROGRAM...", "Run a program, and record it",
           "tasktrail run -o logs --stages=join --task-limit=3 -- ./engine -j4",
           optionFlags(), record, Command::Syntax::FlagsFirst});

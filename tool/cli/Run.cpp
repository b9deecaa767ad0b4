// tasktrail run: records a program. Its flags come from the runtime's table.

#include "cli/Child.h"
#include "cli/Command.h"
#include "cli/DropFolder.h"
#include "cli/RunFolder.h"
#include "cli/RunOutcome.h"
#include "internal/options.h"
#include "reader/native/Ending.h"

using namespace llvm;
using namespace tasktrail;

static std::string flagName(const OptionInfo &Option) {
  std::string Name = Option.Name;
  std::replace(Name.begin(), Name.end(), '_', '-');
  return Name;
}

/// The program is about to run, so its log may as well be safe from the start.
static StringRef defaultOf(const OptionInfo &Option) {
  return StringRef(Option.Name) == "start" ? "now" : Option.Default;
}

static std::vector<Flag> optionFlags() {
  std::vector<Flag> Flags;
  for (const OptionInfo &Option : OptionTable) {
    Flag &Added = Flags.emplace_back(
        Flag{flagName(Option), Option.IsFlag ? "" : Option.Form, Option.Help});
    Added.SwitchTakesValue = Option.IsFlag;
    if (Added.Name == "dir")
      Added.Letter = 'o';
    if (!Option.IsFlag && !defaultOf(Option).empty())
      Added.Help += (" (default " + defaultOf(Option) + ")").str();
  }
  return Flags;
}

/// The options that are already in the environment, and then the flags.
static Expected<std::string> optionsText(const Arguments &Given) {
  std::string Text = "start=now";
  std::string Inherited = StringRef(optionsInEnvironment()).str();
  Options Checked = Options::defaults();
  OptionError Fault;
  for (OptionPairs Pairs(Inherited.data(), findOption); !Pairs.atEnd();) {
    if (!Pairs.take(Fault) || !Checked.set(Fault.Name, Fault.Value, Fault))
      return usageError(Twine(OptionsVariable) + ": " + Fault.Name + "=" +
                        Fault.Value + ": " + Fault.Reason);
    appendOption(Text, Fault.Name, Fault.Value);
  }

  for (const OptionInfo &Option : OptionTable)
    for (StringRef Value : Given.all(flagName(Option))) {
      if (Option.IsFlag && Value.empty())
        Value = "1";
      if (!Checked.set(Option.Name, Value, Fault))
        return usageError("--" + flagName(Option) + "=" + Value + ": " +
                          Fault.Reason);
      if (StringRef(Option.Name) != "dir")
        appendOption(Text, Option.Name, Value);
    }
  return Text;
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

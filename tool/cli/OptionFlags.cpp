// The flags come from the runtime's table, and its parser checks their values.

#include "cli/OptionFlags.h"
#include "internal/options.h"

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

std::vector<Flag> tasktrail::optionFlags() {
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

Expected<std::string> tasktrail::optionsText(const Arguments &Given) {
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

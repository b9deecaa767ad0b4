// Checks every flag before the log is opened, so that a slip costs no reading.

#include "cli/SelectionFlags.h"
#include "support/Duration.h"

using namespace llvm;
using namespace tasktrail;

std::vector<Flag> tasktrail::selectionFlags() {
  return {
      {"job", "LIST", "Only these jobs: names, globs and ranges"},
      {"group", "LIST", "Only the jobs of these groups"},
      {"slower-than", "DURATION", "Only jobs that took this long, as 250ms"},
      {"seconds", "RANGES", "Only what overlaps these seconds, as 0.5-2,60-90"},
      {"last", "DURATION", "Only what overlaps this much of the run's end"}};
}

static Error badValue(StringRef Flag, StringRef Text, const Twine &Cause) {
  return usageError("--" + Flag + "=" + Text + ": " + Cause);
}

Expected<NameList> tasktrail::nameList(const Arguments &Given, StringRef Flag) {
  NameList Names;
  for (StringRef List : Given.all(Flag))
    if (const char *Fault = Names.add(List))
      return badValue(Flag, List, Fault);
  // As from a script's unset variable.
  if (Names.empty() && !Given.all(Flag).empty())
    tell("--" + Flag + " is empty, so it leaves nothing out");
  return Names;
}

Expected<std::optional<uint64_t>> tasktrail::duration(const Arguments &Given,
                                                      StringRef Flag) {
  std::optional<StringRef> Text = Given.value(Flag);
  if (!Text)
    return std::nullopt;
  Expected<uint64_t> Ns = parseDuration(*Text);
  if (!Ns)
    return badValue(Flag, *Text, toString(Ns.takeError()));
  return *Ns;
}

static Expected<std::vector<selection::Range>> seconds(const Arguments &Given) {
  constexpr auto Kind = selection::ListKind::Seconds;
  std::vector<selection::Range> Ranges;
  for (std::string_view List : Given.all("seconds")) {
    if (const char *Fault = selection::check(List, Kind))
      return badValue("seconds", List, Fault);
    for (std::string_view Item; !(Item = selection::takeItem(List)).empty();)
      selection::parseRange(Item, Kind, Ranges.emplace_back());
  }
  return Ranges;
}

Expected<Selection> tasktrail::readSelection(const Arguments &Given) {
  Selection Chosen;
  if (Error Failed = nameList(Given, "job").moveInto(Chosen.Jobs))
    return std::move(Failed);
  if (Error Failed = nameList(Given, "group").moveInto(Chosen.Groups))
    return std::move(Failed);
  if (Error Failed =
          duration(Given, "slower-than").moveInto(Chosen.SlowerThanNs))
    return std::move(Failed);
  if (Error Failed = seconds(Given).moveInto(Chosen.Seconds))
    return std::move(Failed);
  if (Error Failed = duration(Given, "last").moveInto(Chosen.LastNs))
    return std::move(Failed);
  if (!Chosen.keepsAll())
    for (const Flag &Each : selectionFlags())
      for (StringRef Text : Given.all(Each.Name))
        Chosen.Text +=
            (Chosen.Text.empty() ? "--" : " --") + Each.Name + "=" + Text.str();
  return std::move(Chosen);
}

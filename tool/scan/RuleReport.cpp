// A name is at fault only if no file at all declares it, so judgement waits
// until every file has been merged.

#include "scan/RuleReport.h"
#include "rules/Rules.h"
#include "scan/Database.h"
#include "support/Text.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace tasktrail::scan {

std::string Location::str() const {
  if (!Line)
    return terminalSafe(File);
  return terminalSafe(shortPath(File)) + ":" + std::to_string(Line) + ":" +
         std::to_string(Column);
}

void RuleReport::merge(RuleReport Other) {
  Faults.merge(Other.Faults);
  Advice.merge(Other.Advice);
  // merge() moves only the new entries, so those left in Other are in both.
  Rules.merge(Other.Rules);
  for (auto &[Where, From] : Other.Rules) {
    RuleUse &Into = Rules[Where];
    Into.Sites.merge(From.Sites);
    Into.Values.merge(From.Values);
    for (auto &[At, Name] : From.Names) {
      Into.Names[At].IsDeclared |= Name.IsDeclared;
      Into.Names[At].Close.merge(Name.Close);
    }
    for (auto &[At, Value] : From.Values) {
      Into.Values[At].IsFound |= Value.IsFound;
      Into.Values[At].Parameters.merge(Value.Parameters);
    }
  }
}

static std::map<Location, std::string> errorsOf(const Location &Where,
                                                const RuleUse &Rule) {
  std::map<Location, std::string> Errors;
  for (const auto &[At, Name] : Rule.Names)
    if (!Name.IsDeclared)
      Errors[At] =
          "'" + Name.Text + "' matches no function" + Name.Close.suggestion();
  for (const auto &[At, Value] : Rule.Values) {
    if (Value.IsFound)
      continue;
    std::vector<std::string> Known(Value.Parameters.begin(),
                                   Value.Parameters.end());
    Errors[At] = "no function that the rule matches has a parameter '" +
                 Value.Text + "'" + didYouMean(Value.Text, Known);
  }
  if (Errors.empty() && Rule.Sites.empty())
    Errors[Where] = "'" + Rule.Title +
                    "' matches nothing: its function is declared, but no "
                    "scanned file that the plugin instruments calls it";
  return Errors;
}

size_t RuleReport::print(raw_ostream &OS, size_t SiteLimit) const {
  std::map<Location, std::string> Errors = Faults;
  for (const auto &[Where, Rule] : Rules) {
    if (!Rule.IsOptional)
      Errors.merge(errorsOf(Where, Rule));
    size_t Count = Rule.Sites.size();
    if (!Count)
      continue;
    OS << Where.str() << ": "
       << (Rule.Title.empty() ? "" : terminalSafe(Rule.Title) + ": ") << Count
       << (Count == 1 ? " site\n" : " sites\n");
    for (auto [Index, Site] : enumerate(Rule.Sites)) {
      if (Index == SiteLimit) {
        OS << "  and " << Count - Index << " more (--all-sites lists them)\n";
        break;
      }
      OS << "  " << Site.str() << "\n";
    }
  }
  for (const auto &[Where, Message] : Advice)
    OS << Where.str() << ": warning: " << terminalSafe(Message) << "\n";
  for (const auto &[Where, Message] : Errors)
    OS << Where.str() << ": error: " << terminalSafe(Message) << "\n";
  return Errors.size();
}

} // namespace tasktrail::scan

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

static std::map<Location, std::string> errorsOf(const RuleUse &Rule) {
  std::map<Location, std::string> Errors;
  for (const auto &[At, Name] : Rule.Names)
    if (!Name.IsDeclared)
      Errors[At] = "'" + Name.Text + "' matches no " +
                   (Name.IsStore ? "variable" : "function") +
                   Name.Close.suggestion();
  for (const auto &[At, Value] : Rule.Values) {
    if (Value.IsFound)
      continue;
    std::vector<std::string> Known(Value.Parameters.begin(),
                                   Value.Parameters.end());
    Errors[At] = (Value.IsGlobal
                      ? "no file that declares the rule's function declares '"
                      : "no function that the rule matches has a parameter '") +
                 Value.Text + "'" + didYouMean(Value.Text, Known);
  }
  return Errors;
}

static std::string hasNoSite(const RuleUse &Rule) {
  bool IsStore =
      any_of(Rule.Names, [](const auto &Each) { return Each.second.IsStore; });
  return "'" + Rule.Title + "' matches nothing: its " +
         (IsStore ? "variable" : "function") +
         " is declared, but no scanned file that the plugin instruments " +
         (IsStore ? "adds to it" : "calls it");
}

size_t RuleReport::print(raw_ostream &OS, size_t SiteLimit,
                         const std::set<std::string> &Likely) const {
  std::map<Location, std::string> Errors = Faults, Warnings = Advice;
  for (const auto &[Where, Rule] : Rules) {
    size_t Count = Rule.Sites.size();
    if (!Rule.IsOptional) {
      std::map<Location, std::string> Own = errorsOf(Rule);
      bool IsLikely = any_of(Rule.Names, [&](const auto &Each) {
        return Likely.count(Each.second.Text);
      });
      if (Own.empty() && !Count)
        (IsLikely ? Warnings : Own)[Where] = hasNoSite(Rule);
      Errors.merge(Own);
    }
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
  for (const auto &[Where, Message] : Warnings)
    OS << Where.str() << ": warning: " << terminalSafe(Message) << "\n";
  for (const auto &[Where, Message] : Errors)
    OS << Where.str() << ": error: " << terminalSafe(Message) << "\n";
  return Errors.size();
}

} // namespace tasktrail::scan

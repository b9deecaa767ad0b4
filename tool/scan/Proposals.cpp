#include "scan/Proposals.h"
#include "scan/Proposer.h"
#include "support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace tasktrail::scan {

static std::vector<std::pair<StringRef, std::vector<Proposal>>>
sectionsOf(const Proposer &From) {
  return {{"registries", From.registries()},
          {"jobs", From.jobs()},
          {"spawns", From.spawns()},
          {"compiles", From.compiles()}};
}

std::set<std::string> proposableNames(const Library &Code) {
  std::set<std::string> Names;
  for (const auto &[Heading, All] :
       sectionsOf(Proposer(Code, Proposer::Covered::Include)))
    for (const Proposal &P : All) {
      Names.insert(P.Name);
      Names.insert(P.Stores.begin(), P.Stores.end());
    }
  return Names;
}

static std::string scalar(StringRef Text) {
  bool IsPlain = all_of(Text, [](char C) {
    return isAlnum(C) || StringRef("_$.:->()").contains(C);
  });
  return IsPlain ? Text.str() : "\"" + yaml::escape(Text, false) + "\"";
}

static void printRule(const Proposal &P, raw_ostream &OS) {
  auto PrintLines = [&](const auto &Names) {
    OS << "\n";
    for (const std::string &Name : Names)
      OS << "      - " << scalar(Name) << "\n";
  };
  StringRef Indent = "  - ";
  for (const auto &[Key, Values] : P.Keys) {
    if (Values.empty())
      continue;
    OS << std::exchange(Indent, "    ") << Key << ":";
    if (Values.size() == 1)
      OS << " " << scalar(Values[0]) << "\n";
    else if (StringRef(Key).ends_with("key"))
      OS << " [" << join(map_range(Values, scalar), ", ") << "]\n";
    else
      PrintLines(Values);
  }
  if (!P.Through.empty()) {
    OS << "    through:";
    PrintLines(P.Through);
  }
}

size_t printProposals(const Library &Code, raw_ostream &OS) {
  Proposer From(Code, Proposer::Covered::Skip);
  size_t Count = 0;
  for (const auto &[Heading, All] : sectionsOf(From)) {
    if (All.empty())
      continue;
    // A document of its own can be appended to a file that has these headings.
    if (!Count)
      OS << "\n---\n# Proposed by `tasktrail scan`. Delete those that are "
            "wrong.\n";
    OS << Heading << ":\n";
    for (const Proposal &P : All) {
      ++Count;
      size_t Uses = From.callsOf(P);
      const std::string &Place = P.Stores.empty()
                                     ? Code.Functions.at(P.Name).Place
                                     : Code.Stores.at(P.Name).Place;
      OS << "  # " << terminalSafe(Place + ": " + P.Evidence) << "; " << Uses
         << (P.Stores.empty() ? " call" : " site")
         << (Uses == 1 ? "\n" : "s\n");
      printRule(P, OS);
    }
  }
  return Count;
}

} // namespace tasktrail::scan

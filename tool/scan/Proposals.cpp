// Work often passes through several functions on its way to a queue, and a key
// on its way to a map. A rule for each would count it several times, so the
// innermost public one gets the rule and those around it become its `through`.

#include "scan/Proposals.h"
#include "scan/Words.h"
#include "support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace tasktrail::scan {
namespace {

/// A function's name and one of its parameters.
using Slot = std::pair<std::string, unsigned>;

struct Proposal {
  std::string Name;
  std::string Evidence;
  RuleText Keys;
  std::set<std::string> Through;
};

class Proposer {
public:
  explicit Proposer(const Library &Code);

  std::vector<Proposal> registries() const;
  std::vector<Proposal> spawns() const;
  std::vector<Proposal> compiles() const;
  size_t callsOf(const Proposal &P) const;

private:
  std::set<Slot> feeders(const Slot &Inner,
                         function_ref<bool(const Slot &)> Follows) const;
  std::string findRemove(const std::string &Container) const;
  bool canSpawn(const Slot &S) const;
  void keepUseful(std::vector<Proposal> &All, Section In) const;

  const Function &function(const std::string &Name) const {
    return Code.Functions.at(Name);
  }

  const Library &Code;
  /// For each slot, the slots that are passed to it.
  std::multimap<Slot, Slot> FedBy;
};

} // namespace

constexpr char BySignature[] = "a guess from its signature";

/// Whether a library's users are meant to call it.
static bool isInterface(const std::string &Name, const Function &Known) {
  return Known.IsPublic && none_of(split(Name, "::"), [](StringRef Part) {
           return Part.starts_with("_") ||
                  Words(Part).has("detail details impl internal");
         });
}

Proposer::Proposer(const Library &Code) : Code(Code) {
  for (const auto &[Name, Known] : Code.Functions)
    for (const Forward &Edge : Known.Forwards)
      FedBy.emplace(Slot(Edge.Callee, Edge.To), Slot(Name, Edge.From));
}

/// The slots from which a value reaches \p Inner, through slots that \p Follows
/// accepts.
std::set<Slot>
Proposer::feeders(const Slot &Inner,
                  function_ref<bool(const Slot &)> Follows) const {
  std::set<Slot> Found;
  for (std::vector<Slot> Pending = {Inner}; !Pending.empty();) {
    auto Edges = FedBy.equal_range(Pending.back());
    Pending.pop_back();
    for (const auto &[To, From] : make_range(Edges))
      if (From != Inner && Follows(From) && Found.insert(From).second)
        Pending.push_back(From);
  }
  return Found;
}

size_t Proposer::callsOf(const Proposal &P) const {
  size_t Count = function(P.Name).Calls.size();
  for (const std::string &Helper : P.Through)
    Count += function(Helper).Calls.size();
  return Count;
}

/// Drops proposals for functions that a rule names already, or that the project
/// does not call.
void Proposer::keepUseful(std::vector<Proposal> &All, Section In) const {
  std::set<std::string> Helpers;
  for (Proposal &P : All) {
    P.Through.erase(P.Name);
    if (P.Evidence != BySignature)
      Helpers.insert(P.Through.begin(), P.Through.end());
  }
  erase_if(All, [&](const Proposal &P) {
    auto IsCovered = [&](const std::string &Name) {
      return function(Name).Covered.count(In);
    };
    return IsCovered(P.Name) || any_of(P.Through, IsCovered) ||
           (P.Evidence == BySignature && Helpers.count(P.Name)) ||
           (!function(P.Name).IsOwn && !callsOf(P));
  });
  llvm::sort(All, [&](const Proposal &A, const Proposal &B) {
    return std::pair(callsOf(B), A.Name) < std::pair(callsOf(A), B.Name);
  });
}

std::string Proposer::findRemove(const std::string &Container) const {
  for (const auto &[Name, Known] : Code.Functions)
    if (Known.Erases == Container && !Known.Inserts)
      return Name;
  return "";
}

/// A title made of the last parts of \p Name, less the words in \p JobWords.
static std::string titleFor(StringRef Name, StringRef JobWords) {
  SmallVector<StringRef> Parts;
  Name.split(Parts, "::");
  for (StringRef Part : reverse(Parts))
    if (std::string Left = Words(Part).without(JobWords); !Left.empty())
      return Left;
  return Parts.front().lower();
}

std::vector<Proposal> Proposer::registries() const {
  std::vector<Proposal> All;
  std::map<std::string, std::string> Titles;
  std::set<std::string> Taken;
  for (const auto &[Name, Known] : Code.Functions) {
    auto Guess = Known.Guesses.find(Section::Registries);
    if (!Known.Inserts &&
        (Guess == Known.Guesses.end() || !isInterface(Name, Known)))
      continue;
    // Functions share a registry's name only if they add to the same container.
    std::string &Title =
        Titles[Known.Inserts ? Known.Inserts->Container : Name];
    if (Title.empty()) {
      Title = titleFor(Name, "add insert put set define install register "
                             "registry registrar registerer registrator do");
      if (!Taken.insert(Title).second)
        Title = Words(Name).without("");
    }
    Proposal &P = All.emplace_back(
        Proposal{Name, BySignature, {{"name", Title}, {"add", Name}}, {}});
    if (!Known.Inserts) {
      append_range(P.Keys, Guess->second);
      continue;
    }
    const Insert &Add = *Known.Inserts;
    P.Evidence = "inserts into " + Add.Container;
    append_range(P.Keys, RuleText{{"key", Add.Key},
                                  {"instance", Add.IsPerObject ? "this" : ""},
                                  {"duplicates", Add.Duplicates},
                                  {"remove", findRemove(Add.Container)}});
    auto PassesKey = [&](const Slot &S) {
      // For a key such as `$entry.name`, a helper passes on the object and not
      // the key, so its parameter need not look like a key.
      return (function(S.first).Keys.count(S.second) ||
              StringRef(Add.Key).find_first_of(".>") != StringRef::npos) &&
             Words(S.first).has("add define install register registrar "
                                "registerer registrator registration");
    };
    for (const Slot &Outer : feeders({Name, Add.KeyParameter}, PassesKey))
      P.Through.insert(Outer.first);
  }
  keepUseful(All, Section::Registries);
  return All;
}

bool Proposer::canSpawn(const Slot &S) const {
  const Function &Known = function(S.first);
  return Known.Work.count(S.second) && isInterface(S.first, Known);
}

std::vector<Proposal> Proposer::spawns() const {
  // Going outward from each queue through its callers, the first public
  // function is the one to propose.
  std::map<Slot, std::string> Entries;
  for (const auto &[Name, Known] : Code.Functions)
    for (const auto &[Parameter, Appended] : Known.Appends) {
      if (!Appended.IsQueue && !Code.Drained.count(Appended.Container))
        continue;
      Slot Inner(Name, Parameter);
      const std::string &Queue = Appended.Container;
      auto StopAtEntry = [&](const Slot &S) {
        if (canSpawn(S))
          Entries.emplace(S, Queue);
        return !canSpawn(S);
      };
      if (StopAtEntry(Inner))
        feeders(Inner, StopAtEntry);
    }

  std::map<std::string, Proposal> ByName;
  auto Propose = [&](const Slot &S, std::string Evidence,
                     const RuleText &Keys) {
    Proposal P{S.first, std::move(Evidence), {{"call", S.first}}, {}};
    append_range(P.Keys, Keys);
    for (const Slot &Outer : feeders(S, [&](const Slot &F) {
           return function(F.first).Work.count(F.second);
         }))
      if (canSpawn(Outer))
        P.Through.insert(Outer.first);
    ByName.emplace(S.first, std::move(P));
  };
  for (const auto &[Entry, Queue] : Entries)
    Propose(Entry, "queues it in " + Queue,
            function(Entry.first).Work.at(Entry.second));
  for (const auto &[Name, Known] : Code.Functions)
    if (auto Guess = Known.Guesses.find(Section::Spawns);
        Guess != Known.Guesses.end() && isInterface(Name, Known))
      Propose({Name, Known.Work.begin()->first}, BySignature, Guess->second);

  // A function that hands its work to another proposed one gets no rule, or the
  // work would be wrapped twice.
  std::vector<Proposal> All;
  for (const auto &Each : ByName)
    if (none_of(ByName, [&](const auto &Other) {
          return Other.first != Each.first &&
                 Other.second.Through.count(Each.first) &&
                 !Each.second.Through.count(Other.first);
        }))
      All.push_back(Each.second);
  keepUseful(All, Section::Spawns);
  return All;
}

std::vector<Proposal> Proposer::compiles() const {
  std::vector<Proposal> All;
  for (const auto &[Name, Known] : Code.Functions) {
    auto Guess = Known.Guesses.find(Section::Compiles);
    if (Guess == Known.Guesses.end() || !isInterface(Name, Known))
      continue;
    // A C function starts with its library's name.
    auto [Scope, Own] = StringRef(Name).rsplit("::");
    std::string Engine =
        Own.empty() ? Words(Name).first().str() : titleFor(Scope, "compiler");
    Proposal &P = All.emplace_back(
        Proposal{Name, BySignature, {{"engine", Engine}, {"call", Name}}, {}});
    append_range(P.Keys, Guess->second);
  }
  keepUseful(All, Section::Compiles);
  return All;
}

static std::string scalar(StringRef Text) {
  bool IsPlain = all_of(Text, [](char C) {
    return isAlnum(C) || StringRef("_$.:->()").contains(C);
  });
  return IsPlain ? Text.str() : "\"" + yaml::escape(Text, false) + "\"";
}

size_t printProposals(const Library &Code, raw_ostream &OS) {
  Proposer From(Code);
  size_t Count = 0;
  for (const auto &[Heading, All] : {std::pair("registries", From.registries()),
                                     std::pair("spawns", From.spawns()),
                                     std::pair("compiles", From.compiles())}) {
    if (All.empty())
      continue;
    // A document of its own can be appended to a file that has these headings.
    if (!Count)
      OS << "\n---\n# Proposed by `tasktrail scan`. Delete those that are "
            "wrong.\n";
    OS << Heading << ":\n";
    for (const Proposal &P : All) {
      ++Count;
      size_t Calls = From.callsOf(P);
      OS << "  # "
         << terminalSafe(Code.Functions.at(P.Name).Place + ": " + P.Evidence)
         << "; " << Calls << (Calls == 1 ? " call\n" : " calls\n");
      StringRef Indent = "  - ";
      for (const auto &[Key, Value] : P.Keys)
        if (!Value.empty())
          OS << std::exchange(Indent, "    ") << Key << ": " << scalar(Value)
             << "\n";
      if (!P.Through.empty())
        OS << "    through:\n";
      for (const std::string &Helper : P.Through)
        OS << "      - " << scalar(Helper) << "\n";
    }
  }
  return Count;
}

} // namespace tasktrail::scan

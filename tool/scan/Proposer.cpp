// Work often passes through several functions on its way to a queue, and a key
// on its way to a map. A rule for each would count it several times, so the
// innermost public one gets the rule and those around it become its `through`.

#include "scan/Proposer.h"
#include "scan/Words.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tasktrail::scan {

bool isInterface(const std::string &Name, const Function &Known) {
  return Known.IsPublic && none_of(split(Name, "::"), [](StringRef Part) {
           return Part.starts_with("_") ||
                  Words(Part).has("detail details impl internal");
         });
}

Proposer::Proposer(const Library &Code, Covered Named)
    : Code(Code), Named(Named) {
  for (const auto &[Name, Known] : Code.Functions)
    for (const Forward &Edge : Known.Forwards)
      FedBy.emplace(Slot(Edge.Callee, Edge.To),
                    std::pair(Slot(Name, Edge.From), Edge.IsKey));
}

/// The slots from which a value reaches \p Inner, through slots that \p Follows
/// accepts.
std::set<Proposer::Slot>
Proposer::feeders(const Slot &Inner, Section In,
                  function_ref<bool(const Slot &)> Follows) const {
  std::set<Slot> Found;
  for (std::vector<Slot> Pending = {Inner}; !Pending.empty();) {
    auto Edges = FedBy.equal_range(Pending.back());
    Pending.pop_back();
    for (const auto &[From, IsKey] : make_second_range(make_range(Edges)))
      if (From != Inner && !(IsKey && In == Section::Spawns) && Follows(From) &&
          Found.insert(From).second)
        Pending.push_back(From);
  }
  return Found;
}

size_t Proposer::callsOf(const Proposal &P) const {
  size_t Count = P.Stores.empty() ? function(P.Name).Calls.size() : 0;
  for (const std::string &Name : P.Stores)
    Count += Code.Stores.at(Name).Sites.size();
  for (const std::string &Helper : P.Through)
    Count += function(Helper).Calls.size();
  return Count;
}

bool Proposer::isSkipped(const std::string &Name, Section In) const {
  auto Known = Code.Functions.find(Name);
  return Named == Covered::Skip && Known != Code.Functions.end() &&
         Known->second.Covered.count(In);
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
      return isSkipped(Name, In);
    };
    return IsCovered(P.Name) || any_of(P.Through, IsCovered) ||
           (P.Evidence == BySignature && Helpers.count(P.Name)) ||
           (!function(P.Name).IsOwn && !callsOf(P));
  });
  // A name stands for its overriders too.
  std::set<std::string> Kept;
  for (const Proposal &P : All)
    Kept.insert(P.Name);
  auto Overrides = [&](const std::string &Name) {
    return any_of(function(Name).Overrides,
                  [&](const std::string &Base) { return Kept.count(Base); });
  };
  erase_if(All, [&](const Proposal &P) { return Overrides(P.Name); });
  llvm::sort(All, [&](const Proposal &A, const Proposal &B) {
    return std::pair(callsOf(B), A.Name) < std::pair(callsOf(A), B.Name);
  });
}

std::string titleFor(StringRef Name, StringRef JobWords) {
  SmallVector<StringRef> Parts;
  Name.split(Parts, "::");
  for (StringRef Part : reverse(Parts))
    if (std::string Left = Words(Part).without(JobWords); !Left.empty())
      return Left;
  return Parts.front().lower();
}

std::set<std::string> Proposer::reachedFrom(const std::string &Name) const {
  std::set<std::string> Found;
  for (std::vector<std::string> Pending = {Name}; !Pending.empty();) {
    auto Known = Code.Functions.find(Pending.back());
    Pending.pop_back();
    if (Known != Code.Functions.end())
      for (const std::string &Callee : Known->second.Callees)
        if (Found.insert(Callee).second)
          Pending.push_back(Callee);
  }
  return Found;
}

/// A job inside another would take its time, so only the outermost are
/// proposed, and none for a program that has jobs.
std::vector<Proposal> Proposer::jobs() const {
  std::vector<Proposal> All;
  std::map<std::string, std::set<std::string>> Reaches;
  for (const auto &[Name, Known] : Code.Functions) {
    auto Guess = Known.Guesses.find(Section::Jobs);
    if (Guess == Known.Guesses.end() || !Known.IsDefined || !Known.IsOwn ||
        (Code.HasJobs && Named == Covered::Skip))
      continue;
    All.push_back({Name, BySignature, {{"function", Name}}});
    append_range(All.back().Keys, Guess->second);
    Reaches[Name] = reachedFrom(Name);
  }
  erase_if(All, [&](const Proposal &P) {
    return any_of(Reaches, [&](const auto &Outer) {
      return Outer.second.count(P.Name) &&
             !Reaches.at(P.Name).count(Outer.first);
    });
  });
  keepUseful(All, Section::Jobs);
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
        feeders(Inner, Section::Spawns, StopAtEntry);
    }

  std::map<std::string, Proposal> ByName;
  auto Propose = [&](const Slot &S, std::string Evidence,
                     const RuleText &Keys) {
    Proposal P{S.first, std::move(Evidence), {{"call", S.first}}, {}};
    append_range(P.Keys, Keys);
    for (const Slot &Outer : feeders(S, Section::Spawns, [&](const Slot &F) {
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

/// A function that may return without compiling, as on a cache's hit, gives way
/// to the one that it leaves the work to.
std::vector<Proposal> Proposer::compiles() const {
  std::set<std::string> Inner;
  size_t Workers = 0;
  for (const auto &[Name, Known] : Code.Functions)
    if (Known.Guesses.count(Section::Compiles)) {
      if (isInterface(Name, Known) && !isSkipped(Name, Section::Compiles))
        Inner.insert(Known.Dispatches);
      Workers += Known.IsDefined && Known.Dispatches.empty();
    }
  auto GivesWay = [&](const Function &Known) {
    auto Callee = Code.Functions.find(Known.Dispatches);
    // What a pointer leads to is taken to be one of the others.
    return Callee == Code.Functions.end()
               ? !Known.Dispatches.empty() && Workers
               : Callee->second.Guesses.count(Section::Compiles) != 0;
  };

  std::vector<Proposal> All;
  for (const auto &[Name, Known] : Code.Functions) {
    auto Guess = Known.Guesses.find(Section::Compiles);
    if (Guess == Known.Guesses.end() || GivesWay(Known) ||
        !(isInterface(Name, Known) || Inner.count(Name)))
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

} // namespace tasktrail::scan

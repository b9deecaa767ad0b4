// Proposes registries, so that each add is counted by just one rule. A function
// that is given the key is the best to name, as its caller is the site. A map
// or a table is named only for the adds that pass through no such function.

#include "scan/Proposer.h"
#include "scan/Words.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace tasktrail::scan {

using rules::StoreForm;

constexpr StringRef AddWords =
    "add define install register registrar registerer registrator registration";

/// Rules share a registry's name only if they add to the same container.
class Proposer::Titles {
public:
  explicit Titles(std::set<std::string> InUse) : Taken(std::move(InUse)) {}

  const std::string &of(const std::string &Container, const std::string &Name) {
    std::string &Title = ByContainer[Container];
    if (!Title.empty())
      return Title;
    Title =
        titleFor(Name, "add insert put set define install register registry "
                       "registrar registerer registrator do");
    for (unsigned Try = 1; !Taken.insert(Title).second; ++Try)
      Title = Words(Name).without("") + (Try > 1 ? std::to_string(Try) : "");
    return Title;
  }

private:
  std::map<std::string, std::string> ByContainer;
  std::set<std::string> Taken;
};

static Setting *findSetting(Proposal &P, StringRef Key) {
  auto Found = find_if(P.Keys, [&](const Setting &Each) {
    return Each.Key == Key && !Each.Values.empty();
  });
  return Found == P.Keys.end() ? nullptr : &*Found;
}

std::string Proposer::containerBehind(std::string Name) const {
  // Bounded, since overloads share a name and may return one another.
  for (int Depth = 0; Depth != 4 && Code.Accessors.count(Name); ++Depth)
    Name = Code.Accessors.at(Name);
  return Name;
}

void Proposer::addRemove(const Insert &Add, RuleText &Keys) const {
  for (const auto &[Name, Known] : Code.Functions) {
    const std::optional<Insert> &Remove = Known.Erases;
    if (!Remove || Known.Inserts || Remove->Key.size() != Add.Key.size() ||
        Remove->Instance != Add.Instance ||
        containerBehind(Remove->Container) != containerBehind(Add.Container))
      continue;
    Keys.emplace_back("remove", Name);
    if (Remove->KeyParameter || Remove->Key.size() > 1 ||
        StringRef(Remove->Key[0]).find_first_of(".>") != StringRef::npos)
      Keys.emplace_back("remove-key", Remove->Key);
    return;
  }
}

/// All but the registry's name.
std::optional<Proposal> Proposer::proposeAdd(const std::string &Name) const {
  const Function &Known = function(Name);
  auto Guess = Known.Guesses.find(Section::Registries);
  bool IsGuessed = Guess != Known.Guesses.end() && isInterface(Name, Known);
  // With no body to read, its callers may show that it takes an array.
  std::optional<Loop> Loops = Known.Loops;
  if (!Loops && IsGuessed && Known.MayLoop &&
      (!Known.IsDefined || Known.HasOpenLoop) &&
      (!Known.MayLoop->Count.empty() ||
       Known.GivenTables.count(Known.MayLoop->Parameter)))
    Loops = Known.MayLoop;
  if (!Loops && !Known.Inserts && (!IsGuessed || Known.HasOpenLoop))
    return std::nullopt;

  Proposal P{Name, BySignature, {{"add", Name}}};
  if (Loops) {
    P.Evidence = Known.Loops ? "goes through an array of entries" : BySignature;
    std::vector<std::string> Key = {Loops->Key};
    if (Known.Inserts)
      Key.insert(Key.begin(), Known.Inserts->Key.begin(),
                 Known.Inserts->Key.end() - 1);
    append_range(P.Keys, RuleText{{"entries", Loops->Entries},
                                  {"count", Loops->Count},
                                  {"key", Key}});
  }
  if (!Known.Inserts) {
    // Where the entries go is unknown, so two of one name may be no clash.
    if (Loops && Known.TakesMore)
      P.Keys.emplace_back("duplicates", "allowed");
    else if (Loops)
      P.Keys.emplace_back("instance", Known.IsMethod ? "this" : "");
    else
      append_range(P.Keys, Guess->second);
    return P;
  }

  const Insert &Add = *Known.Inserts;
  P.Evidence = "inserts into " + Add.Container;
  if (!Loops)
    P.Keys.emplace_back("key", Add.Key);
  P.Keys.emplace_back("instance", Add.Instance);
  P.Keys.emplace_back("duplicates", Add.Duplicates);
  if (!Loops)
    addRemove(Add, P.Keys);
  auto PassesKey = [&](const Slot &S) {
    // For a key such as `$entry.name`, a helper passes on the object and not
    // the key, so its parameter need not look like a key.
    const Function &Helper = function(S.first);
    return (Helper.Keys.count(S.second) || Helper.Loops ||
            StringRef(Add.Key.back()).find_first_of(".>") != StringRef::npos) &&
           Words(S.first).has(AddWords);
  };
  for (const Slot &Outer :
       feeders({Name, Add.KeyParameter}, Section::Registries, PassesKey))
    P.Through.insert(Outer.first);
  return P;
}

/// A loop that hands each entry to another adding function is its helper.
void Proposer::joinLoops(std::vector<Proposal> &All) const {
  std::set<std::string> Joined;
  for (const Proposal &Outer : All) {
    const Function &Known = function(Outer.Name);
    for (const Forward &Edge : Known.Forwards) {
      if (!Known.Loops || Edge.From != Known.Loops->Parameter ||
          Edge.Callee == Outer.Name)
        continue;
      auto Inner = find_if(
          All, [&](const Proposal &P) { return P.Name == Edge.Callee; });
      if (Inner != All.end())
        Inner->Through.insert(Outer.Name);
      if (Inner != All.end() || isSkipped(Edge.Callee, Section::Registries))
        Joined.insert(Outer.Name);
    }
  }
  erase_if(All, [&](const Proposal &P) { return Joined.count(P.Name); });
}

void Proposer::addMaps(std::vector<Proposal> &All, Titles &Given) const {
  std::map<std::string, std::vector<std::string>> Spellings;
  for (const auto &[Name, Known] : Code.Stores)
    if (Known.Form == StoreForm::Map)
      Spellings[containerBehind(Name)].push_back(Name);

  for (const auto &[Container, Names] : Spellings) {
    std::set<std::string> Changers;
    bool IsSkipped = false;
    for (const std::string &Name : Names) {
      const Store &Known = Code.Stores.at(Name);
      Changers.insert(Known.Users.begin(), Known.Users.end());
      IsSkipped |= Known.IsCovered && Named == Covered::Skip;
    }
    auto IsAdder = [&](const Proposal &P) {
      return P.Stores.empty() && Changers.count(P.Name);
    };
    if (IsSkipped || size_t(count_if(All, IsAdder)) == Changers.size() ||
        any_of(Changers, [&](const std::string &Name) {
          return isSkipped(Name, Section::Registries);
        }))
      continue;

    // A function's rule would not number the instances as the map's does, so
    // there the function only says where the site is.
    Proposal Map{Names.front(), "is given factories directly", {}, {}, Names};
    erase_if(All, [&](Proposal &P) {
      Setting *Key = findSetting(P, "key");
      if (!IsAdder(P) || (function(P.Name).Inserts && Key->Values.size() == 1 &&
                          !findSetting(P, "instance")))
        return false;
      Map.Through.insert(P.Name);
      Map.Through.merge(P.Through);
      return true;
    });
    Map.Keys = {{"name", Given.of(Container, Names.front())}, {"map", Names}};
    All.push_back(std::move(Map));
  }
}

void Proposer::addTablesAndHooks(std::vector<Proposal> &All,
                                 Titles &Given) const {
  std::set<std::string> Adders;
  for (const Proposal &P : All) {
    Adders.insert(P.Name);
    Adders.insert(P.Through.begin(), P.Through.end());
  }
  std::vector<std::string> Hooks;
  for (const auto &[Name, Known] : Code.Stores) {
    if (Known.IsCovered && Named == Covered::Skip)
      continue;
    if (Known.Form == StoreForm::Variable &&
        (!Known.Sites.empty() || Words(Name).endsWith("hook")))
      Hooks.push_back(Name);
    if (Known.Form != StoreForm::Table || Known.Keys.size() != 1 ||
        any_of(Known.Users, [&](const std::string &Receiver) {
          return Adders.count(Receiver) ||
                 isSkipped(Receiver, Section::Registries);
        }))
      continue;
    // Several files may each have a static table of this name.
    All.push_back({Name,
                   "a table of names and callbacks",
                   {{"name", Given.of(Name, Name)},
                    {"table", Name},
                    {"key", *Known.Keys.begin()},
                    {"duplicates", Known.Sites.size() > 1 ? "allowed" : ""}},
                   {},
                   {Name}});
  }
  if (!Hooks.empty())
    All.push_back({Hooks.front(),
                   "a global that holds a function",
                   {{"name", Given.of("", "hook")}, {"variable", Hooks}},
                   {},
                   Hooks});
}

std::vector<Proposal> Proposer::registries() const {
  std::vector<Proposal> All;
  for (const auto &[Name, Known] : Code.Functions)
    if (std::optional<Proposal> P = proposeAdd(Name))
      All.push_back(std::move(*P));
  joinLoops(All);
  keepUseful(All, Section::Registries);

  Titles Given(Code.RegistryNames);
  for (Proposal &P : All) {
    const std::optional<Insert> &Add = function(P.Name).Inserts;
    P.Keys.insert(
        P.Keys.begin(),
        {"name",
         Given.of(Add ? containerBehind(Add->Container) : P.Name, P.Name)});
  }
  addMaps(All, Given);
  addTablesAndHooks(All, Given);
  return All;
}

} // namespace tasktrail::scan

#include "plugin/ast/Stores.h"
#include "plugin/ast/Elements.h"
#include "plugin/ast/Facts.h"
#include "plugin/ast/MapProbes.h"
#include "plugin/ast/Markers.h"

using namespace clang;
using namespace tasktrail::rules;

namespace tasktrail::plugin {

using Effect = Change::Effect;

Stores::Stores(CalleeTable &Callees, Synthesizer &Make)
    : Callees(Callees), Make(Make) {
  for (const Target &T : Callees.plan().Rules.Stores)
    if (T.Of->Store != StoreForm::Table &&
        !llvm::is_contained(ChangedForms, T.Of->Store))
      ChangedForms.push_back(T.Of->Store);
}

void Stores::skip(const Rule &R, SourceLocation Where, const Decl *Owner,
                  const Twine &Why) {
  Callees.plan().Listed.push_back({&R, Where.getRawEncoding(),
                                   functionName(Owner), std::nullopt,
                                   Why.str()});
}

void Stores::noteChanges(Stmt *Node, const Decl *Owner) {
  for (StoreForm Form : ChangedForms)
    for (const Change &Made : changesIn(Node, Form))
      for (const StoreMatch &M :
           Callees.matcher().matchStore(Made.To.Names, Form))
        if (Made.Does == Effect::Unknown)
          skip(*M.By->Of, Made.At->getExprLoc(), Owner, Made.Why);
        else if (Form == StoreForm::Variable)
          noteAssignment(Made, M, Owner);
        else
          noteMapCall(Made, M, Owner);
  if (llvm::is_contained(ChangedForms, StoreForm::Map))
    compareInstantiations(Node, Owner);
}

// Variables.

void Stores::noteAssignment(const Change &Made, const StoreMatch &M,
                            const Decl *Owner) {
  if (mayActivateMember(Made.At, Owner))
    return skip(*M.By->Of, Made.At->getExprLoc(), Owner,
                "it may choose a union's member at compile time");
  auto [Entry, IsNew] = Planned.try_emplace(
      {M.By, M.Named->getCanonicalDecl(), Purpose::Variable, false});
  if (IsNew) {
    Rule R = *M.By->Of;
    if (R.Values.empty())
      R.Values.emplace_back().Text = ruleName(M.Named);
    // Which object's or which thread's it is goes unrecorded.
    if (!R.HasPolicy)
      R.Policy = M.hasInstances() ? DuplicatePolicy::Allowed
                                  : DuplicatePolicy::LastWins;
    FunctionDecl *Marker = declareMarker(Make, Planned.size());
    Entry->second = Callees.tagAs(
        Marker, {Role::Add, Callees.matcher().derive(*M.By, R), Marker});
  }
  markAssignment(Made.At,
                 const_cast<FunctionDecl *>(Callees.function(Entry->second)));
}

// Maps.

void Stores::follow(const Change &Made, unsigned Index) {
  Call Site(Made.At);
  factsOf(Site).OnMaps.insert(Index);
  Followed[Made.At].insert(Index);
}

CallFacts &Stores::factsOf(const Call &Site) {
  return Callees.plan()
      .Facts[{Site.location(), Callees.tagAlways(Site.Callee)}];
}

void Stores::noteInnerMaps(const Change &Made, const StoreMatch &M,
                           const MapMethod &Called, const Decl *Owner) {
  auto Skip = [&](const Twine &Why) {
    skip(*M.By->Of, Made.At->getExprLoc(), Owner, Why);
  };
  Call Site(Made.At);
  if (Called.addsFilledMap(Site, Made.Assigned))
    Skip("the keys that an inner map starts with are not read");
  if (Made.To.InMap && !MapType(Made.To.InMap).keepsAddresses())
    Skip("an inner map is known by its address, which '" +
         simpleName(Made.To.InMap) + "' may change");
  if (!Called.endsInnerMaps())
    return;
  std::tuple Key(M.By, Site.Callee->getCanonicalDecl(), Purpose::InnerKeys,
                 false);
  if (!Planned.count(Key)) {
    Rule R = *M.By->Of;
    if (!Called.describeInnerKeys(R))
      return Skip(InnerKeysStay);
    Planned[Key] = Callees.addUntagged(
        {Role::Remove, Callees.matcher().derive(*M.By, R), Site.Callee});
  }
  follow(Made, Planned[Key]);
}

/// Whether \p D is a member that is a map, and does not only point to one. Its
/// object's destructor then has a hook.
static bool endsWithObject(const NamedDecl *D) {
  const auto *Field = dyn_cast<FieldDecl>(D);
  return Field && hasMember(Field->getType()->getAsCXXRecordDecl(), "begin");
}

ResultUse Stores::resultUse(const Expr *Site, const Decl *Owner) {
  auto [Entry, IsNew] = UsesByOwner.try_emplace(Owner);
  if (IsNew)
    Entry->second = resultUsesIn(Owner);
  return Entry->second.lookup(Site);
}

void Stores::noteMapCall(const Change &Made, const StoreMatch &M,
                         const Decl *Owner) {
  Call Site(Made.At);
  auto Skip = [&](const Twine &Why) {
    skip(*M.By->Of, Made.At->getExprLoc(), Owner, Why);
  };
  MapMethod Called(Made);
  noteInnerMaps(Made, M, Called, Owner);

  // `m.try_emplace(k).first->second` is another way to write `m[k]`.
  ResultUse Use =
      Called.keepsExisting() ? resultUse(Made.At, Owner) : ResultUse();
  if (Use.ReachesValue && Called.Map.inner())
    return;
  if (Use.MayChangeValue && !Use.AssignsValue && Called.addsBlank(Site)) {
    if (!Use.ReadsFlag)
      return Skip(
          "the element is changed in place, which may or may not add it");
    Skip("the call may be meant to find the key, so a duplicate may be false");
  }

  Purpose For = Purpose::OtherMap;
  if (!Made.To.InMap && !M.hasInstances())
    For = Purpose::OnlyMap;
  else if (!Made.To.InMap && endsWithObject(Made.To.Names.back()))
    For = Purpose::MemberMap;
  std::tuple Key(M.By, Site.Callee->getCanonicalDecl(), For, Use.AssignsValue);
  if (!Planned.count(Key)) {
    Rule R = *M.By->Of;
    std::string Why = Called.describeKeys(R, For == Purpose::OtherMap);
    if (!Why.empty())
      return Skip(Why);
    if (Use.AssignsValue && !R.HasPolicy)
      R.Policy = DuplicatePolicy::LastWins;
    if (For != Purpose::OnlyMap)
      R.Instance = {Value::Root::This, 0, "", {}, "this", R.Where};
    Planned[Key] =
        Callees.addUntagged({Called.adds() ? Role::Add : Role::Remove,
                             Callees.matcher().derive(*M.By, R), Site.Callee});
  }
  follow(Made, Planned[Key]);
  if (Called.removesSome())
    Skip(EntryUnknown + ", so only the key's last entry counts");
  const Match &Derived = Callees.matches(Planned[Key]).front();
  if (Called.adds())
    for (std::string &Constant : Called.constantKeys(Site, *M.By->Of, Derived))
      factsOf(Site).ConstantValues[&Derived.rule()].insert(std::move(Constant));
}

void Stores::compareInstantiations(Stmt *Node, const Decl *Owner) {
  Call Site(Node);
  if (!isa_and_nonnull<CXXMethodDecl>(Site.Callee))
    return;
  std::set<unsigned> Own = Followed.lookup(Node);
  Followed.erase(Node);
  if (templateArguments(dyn_cast<NamedDecl>(Owner)).empty())
    return;
  SharedCall &Known =
      Shared
          .try_emplace({Site.location(), Site.Callee->getCanonicalDecl()},
                       SharedCall{Own, Owner})
          .first->second;
  Known.Differs |= Known.Callees != Own;
  Known.Callees.merge(Own);
}

void Stores::skipDifferingCalls() {
  for (const auto &[Key, Known] : Shared) {
    if (!Known.Differs)
      continue;
    Callees.plan()
        .Facts[{Key.first, Callees.tagAlways(Key.second)}]
        .OnMaps.clear();
    for (unsigned Index : Known.Callees)
      skip(Callees.matches(Index).front().rule(),
           SourceLocation::getFromRawEncoding(Key.first), Known.Owner,
           "another instantiation makes this call on another map");
  }
}

// Tables, and the initializers of maps.

void Stores::noteDefinition(const ValueDecl *D) {
  if (!Callees.plan().Rules.Stores.empty() && initializerOf(D))
    Defined.insert(D);
}

void Stores::finish() {
  skipDifferingCalls();
  for (const ValueDecl *D : Defined.takeVector()) {
    SmallVector<const NamedDecl *, 2> Path = {D};
    if (const auto *Around = dyn_cast<FunctionDecl>(D->getDeclContext());
        Around && accessedBy(Around) == D)
      Path.push_back(Around);
    for (StoreForm Form : {StoreForm::Table, StoreForm::Map})
      for (const StoreMatch &M : Callees.matcher().matchStore(Path, Form))
        listElements(D, M, Callees);
  }
}

} // namespace tasktrail::plugin

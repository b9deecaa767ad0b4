// The plugin's own matcher decides what a rule matches, so the two agree.

#include "scan/RuleUses.h"
#include "rules/Literals.h"
#include "scan/Database.h"
#include "scan/Shapes.h"

using namespace clang;
using namespace tasktrail::rules;

namespace tasktrail::scan {

static Location locationOf(const Place &Where) {
  StringRef Before = StringRef(Where.In->Text).take_front(Where.Offset);
  return {Where.In->Path, unsigned(Before.count('\n') + 1),
          unsigned(Before.size() - Before.rfind('\n'))};
}

RuleUses::RuleUses(const std::optional<std::string> &RulesFile,
                   RuleReport &Report)
    : Report(Report) {
  loadRules(RulesFile ? std::optional(resolvedPath(*RulesFile)) : std::nullopt,
            /*ForCXX=*/true, Set);
  for (const Target &T : llvm::concat<const Target>(Set.Targets, Set.Stores)) {
    if (T.Of->isPreset())
      continue;
    NameUse &Use = useOf(*T.Of).Names[locationOf(T.Function.Where)];
    Use.Text = T.Function.Text;
    Use.IsStore = T.Plays == Role::Add && T.Of->Store != StoreForm::None;
    (Use.IsStore ? StoreNames : Names).emplace_back(&T, &Use);
  }
}

RuleUse &RuleUses::useOf(const Rule &R) {
  const Source *In = R.Where.In;
  bool IsAnnotation = Matcher.annotationLocation(In).isValid();
  if (!In->IsPreset && !IsAnnotation) {
    RuleUse &Use = Report.Rules[locationOf(R.Where)];
    Use.Title = R.Title;
    return Use;
  }
  // A preset's rules are reported as one.
  RuleUse &Use =
      Report.Rules[{IsAnnotation ? In->Path + " " + R.Title : In->Path}];
  Use.IsOptional = true;
  return Use;
}

ArrayRef<Match> RuleUses::matches(const FunctionDecl *F) {
  auto [Entry, IsNew] = Cache.try_emplace(F->getCanonicalDecl());
  if (IsNew) {
    Entry->second = Matcher.match(F);
    for (const Match &M : Entry->second) {
      checkValues(M);
      adviseOnLiterals(F, M, Set.Faults);
    }
  }
  return Entry->second;
}

void RuleUses::checkGlobal(const Rule &R, const Value &V, ASTContext &Ctx) {
  ValueUse &Use = useOf(R).Values[locationOf(V.Where)];
  Use.Text = "$::" + V.Name;
  Use.IsGlobal = true;
  Use.IsFound |= findGlobal(Ctx, V.Name) != nullptr;
  if (!Use.IsFound && Use.Parameters.empty())
    for (const std::string &Name : globalsBeside(Ctx, V.Name))
      if (missDistance(V.Name, Name))
        Use.Parameters.insert("$::" + Name);
}

void RuleUses::checkValues(const Match &M) {
  const Rule &R = M.rule();
  if (R.isPreset() || M.IsFactory ||
      !llvm::is_contained(
          {Role::Add, Role::Job, Role::Describe, Role::Spawn, Role::Compile},
          M.Plays))
    return;
  std::vector<Value> Values = R.Values;
  llvm::append_range(Values,
                     llvm::concat<const Value>(R.Group, R.Link, R.PartOf));
  for (const auto &Optional :
       {R.Subject, R.Data, R.Instance, R.Aliases, R.TraceParent})
    if (Optional)
      Values.push_back(*Optional);
  for (const auto &Optional : {R.Entries, R.Count})
    if (Optional)
      Values.push_back(*Optional);
  for (const Value &V : llvm::concat<const Value>(Values, R.When, R.Unless)) {
    if (V.From == Value::Root::Global)
      checkGlobal(R, V, M.Named->getASTContext());
    if (V.From != Value::Root::Parameter && V.From != Value::Root::Position)
      continue;
    ValueUse &Use = useOf(R).Values[locationOf(V.Where)];
    Use.Text = "$" + (V.Name.empty() ? std::to_string(V.Index) : V.Name);
    Use.IsFound |= findParameter(M.Named, V) || M.Named->isVariadic();
    for (const ParmVarDecl *P : M.Named->parameters())
      Use.Parameters.insert(parameterValue(P));
  }
}

/// Whether the rule's name is for \p F, which may be an unused template.
static bool isNamedBy(const FunctionDecl *F, const Name &N) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(F);
  return isNamed(F, N.Parts) ||
         (Constructor && isNamed(Constructor->getParent(), N.Parts));
}

/// How far \p N is from naming \p F, if its last part is misspelled, or is
/// right but in another scope.
static std::optional<unsigned> distance(const NamedDecl *F, const Name &N) {
  std::optional<unsigned> Slips =
      missDistance(N.Parts.back().Pattern, simpleName(F));
  if (!Slips)
    return std::nullopt;
  std::string Whole = ruleName(F);
  if (StringRef(Whole).ends_with("::" + N.Text))
    return 0;
  unsigned Distance = StringRef(Whole).edit_distance_insensitive(N.Text);
  if (*Slips && Distance > N.Text.size() / 3 + 1)
    return std::nullopt;
  return Distance;
}

void RuleUses::noteDeclaration(const FunctionDecl *F) {
  for (auto [T, Use] : Names) {
    if (Use->IsDeclared)
      continue;
    if (isNamedBy(F, T->Function) ||
        llvm::any_of(matches(F), [T = T](const Match &M) { return M.By == T; }))
      Use->IsDeclared = true;
    else if (std::optional<unsigned> Distance = distance(F, T->Function))
      Use->Close.add(*Distance, ruleName(F));
  }
}

void RuleUses::noteStore(const NamedDecl *D) {
  for (auto [T, Use] : StoreNames) {
    if (Use->IsDeclared)
      continue;
    if (isNamed(D, T->Function.Parts))
      Use->IsDeclared = true;
    else if (std::optional<unsigned> Distance = distance(D, T->Function))
      Use->Close.add(*Distance, ruleName(D));
  }
}

bool RuleUses::noteStoreSite(ArrayRef<const NamedDecl *> Path, StoreForm Form,
                             llvm::function_ref<Location()> Where) {
  SmallVector<StoreMatch, 1> Found = Matcher.matchStore(Path, Form);
  for (const StoreMatch &M : Found)
    useOf(*M.By->Of).Sites.insert(Where());
  return !Found.empty();
}

std::set<std::string> RuleUses::registryNames() const {
  std::set<std::string> Titles;
  for (const Target &T : llvm::concat<const Target>(Set.Targets, Set.Stores))
    if (T.Plays == Role::Add && !T.Of->isPreset())
      Titles.insert(T.Of->Title);
  return Titles;
}

void RuleUses::noteDefinition(const FunctionDecl *F,
                              llvm::function_ref<Location()> Where) {
  for (const Match &M : matches(F))
    if ((M.Plays == Role::Job || M.Plays == Role::Compile) &&
        !M.rule().isPreset())
      useOf(M.rule()).Sites.insert(Where());
}

void RuleUses::noteCall(const FunctionDecl *Callee, bool IsInOwnCode,
                        llvm::function_ref<Location()> Where) {
  for (const Match &M : matches(Callee)) {
    if (llvm::is_contained(
            {Role::Except, Role::Reset, Role::Run, Role::Forget, Role::Take},
            M.Plays) ||
        (M.rule().isPreset() && !IsInOwnCode) ||
        (M.Plays == Role::Job && Callee->isDefined()))
      continue;
    useOf(M.rule()).Sites.insert(Where());
  }
}

static std::optional<Section> sectionOf(Role Plays) {
  if (llvm::is_contained({Role::Add, Role::AddThrough}, Plays))
    return Section::Registries;
  if (llvm::is_contained({Role::Spawn, Role::SpawnThrough}, Plays))
    return Section::Spawns;
  if (Plays == Role::Compile)
    return Section::Compiles;
  if (Plays == Role::Job)
    return Section::Jobs;
  return std::nullopt;
}

std::set<Section> RuleUses::coverageOf(const FunctionDecl *F) {
  std::set<Section> Covered;
  auto Add = [&](Role Plays) {
    if (std::optional<Section> In = sectionOf(Plays))
      Covered.insert(*In);
  };
  for (const Match &M : matches(F))
    Add(M.Plays);
  if (F->isTemplated()) {
    Matcher.readAnnotations(F);
    for (const Target &T : Set.Targets)
      if (isNamedBy(F, T.Function))
        Add(T.Plays);
  }
  return Covered;
}

void RuleUses::noteFaults() {
  for (const Fault &F : Set.Faults)
    (F.IsAdvice ? Report.Advice : Report.Faults)
        .emplace(locationOf(F.Where), F.Message);
}

} // namespace tasktrail::scan

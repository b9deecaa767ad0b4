// The keys of a rules file, and what each adds to a RuleSet.

#include "rules/Embedded.h"
#include "rules/Fields.h"
#include "rules/Syntax.h"
#include "tasktrail/detail/abi.h"

using namespace llvm;

namespace tasktrail::rules {

static std::vector<std::string> namesOf(ArrayRef<EmbeddedFile> Files) {
  std::vector<std::string> Names;
  for (const EmbeddedFile &File : Files)
    Names.push_back(File.Name.str());
  return Names;
}

namespace {

/// Reads one rule.
class RuleReader : Fields {
public:
  RuleReader(const Node &Map, StringRef Section, RuleSet &Set)
      : Fields(Map, "a '" + Section.str() + "' rule", Set.Faults), Set(Set),
        R(Set.Rules.emplace_back()) {
    R.Where = Map.Where;
    R.When = conditions("when");
    R.Unless = conditions("unless");
  }

  void readRegistry();
  void readJob();
  void readSpawn();
  void readWait();
  void readSwitch();
  void readCompile();

private:
  void addTargets(StringRef Key, Role Plays);
  void setForm(SpawnForm Form, std::optional<Value> Subject);
  void readAdapter();
  std::vector<Value> conditions(StringRef Key);
  void readStore(StringRef Key, StoreForm Form);
  void findElements(std::vector<Value> &Values);
  void checkStore();
  void checkDetails();
  void readPresetSpawn();

  RuleSet &Set;
  Rule &R;
};

} // namespace

void RuleReader::addTargets(StringRef Key, Role Plays) {
  for (Name &Function : names(Key)) {
    if (R.Title.empty())
      R.Title = Function.Text;
    Set.Targets.push_back({Plays, std::move(Function), &R});
  }
}

void RuleReader::readAdapter() {
  if (R.isPreset())
    R.Adapter = text("adapter");
}

std::vector<Value> RuleReader::conditions(StringRef Key) {
  std::vector<Value> Tested = values(Key);
  if (has("table"))
    findElements(Tested);
  for (const Value &V : Tested)
    if (V.From == Value::Root::Literal)
      fail(V.Where, "'" + V.Text + "' is text, which is always true; '" + Key +
                        "' takes a value such as '$name' or '$::global'");
  return Tested;
}

/// Text that starts with a dot is a field only where there are elements.
void RuleReader::findElements(std::vector<Value> &Values) {
  for (Value &V : Values) {
    StringRef Text = V.Text;
    if (!Text.starts_with(".") && !Text.starts_with("->"))
      continue;
    if (Expected<Value> Parsed = parseElement(Text, V.Where))
      V = std::move(*Parsed);
    else
      fail(V.Where, toString(Parsed.takeError()));
  }
}

void RuleReader::readStore(StringRef Key, StoreForm Form) {
  for (Name &Stored : names(Key)) {
    R.Store = Form;
    Set.Stores.push_back({Role::Add, std::move(Stored), &R});
  }
}

/// There is no call for a value to start from.
void RuleReader::checkStore() {
  for (StringRef Key : {"instance", "aliases", "entries"})
    requireWith(Key, "add");
  bool IsTable = R.Store == StoreForm::Table;
  for (const Value &V : concat<Value>(R.Values, R.When, R.Unless))
    if (V.From != Value::Root::Literal && V.From != Value::Root::Element &&
        (IsTable || V.From != Value::Root::Global))
      fail(V.Where, IsTable ? "a table is read at compile time, so its values "
                              "are text, or fields such as '.name'"
                            : "'" + V.Text +
                                  "' starts from a call, which this "
                                  "registry does not have");
}

void RuleReader::readRegistry() {
  R.Title = text("name");
  addTargets("add", Role::Add);
  readStore("map", StoreForm::Map);
  readStore("variable", StoreForm::Variable);
  readStore("table", StoreForm::Table);
  R.Values = values("key");
  R.Entries = value("entries");
  R.Count = value("count");
  R.HasPolicy = has("duplicates");
  R.Aliases = value("aliases");
  R.Instance = value("instance");
  R.Policy =
      DuplicatePolicy(choice("duplicates", {"both", "first-wins", "last-wins",
                                            "fatal", "allowed"})
                          .value_or(0));
  addTargets("remove", Role::Remove);
  R.RemoveKey = values("remove-key");
  addTargets("through", Role::AddThrough);
  addTargets("except", Role::Except);
  readAdapter();
  if (R.isPreset())
    R.ConstantKey = values("constant-key");
  if (!checkKeys())
    return;
  require("name");
  SmallVector<StringRef> Forms = {"add", "map", "variable", "table"};
  erase_if(Forms, [&](StringRef Key) { return !has(Key); });
  if (Forms.size() != 1)
    return fail(R.Where, "a 'registries' rule needs just one of 'add', 'map', "
                         "'variable' and 'table'");
  require(Forms.front());
  if (R.Entries || has("map") || has("table")) {
    findElements(R.Values);
    if (R.Values.empty())
      R.Values.push_back(cantFail(parseElement(".", R.Where)));
    if (none_of(R.Values,
                [](const Value &V) { return V.From == Value::Root::Element; }))
      fail(R.Values.front().Where, "every element would have this key; name a "
                                   "field of the element, as in '.name'");
  } else if (has("add") && !R.Aliases && R.Adapter.empty()) {
    require("key");
  }
  if (!has("add"))
    checkStore();
  requireWith("count", "entries");
  requireWith("remove-key", "remove");
  if (R.RemoveKey.empty() && R.Entries)
    R.RemoveKey = R.Values;
  if (R.RemoveKey.empty() && has("remove"))
    R.RemoveKey.push_back({Value::Root::Position, 0, "", {}, "$0", R.Where});
}

void RuleReader::checkDetails() {
  if (!has("name") && !has("group") && !has("link") && !has("part-of"))
    fail(R.Where, "'details-from' needs 'name', 'group', 'link' or 'part-of'");
  for (StringRef Key : {"until", "trace-parent"})
    if (has(Key))
      fail(R.Where, "'" + Key + "' belongs in the rule that begins the job");
}

void RuleReader::readJob() {
  addTargets("function", Role::Job);
  size_t FirstStep = Set.Targets.size();
  addTargets("steps", Role::Job);
  for (auto [Index, Each] : enumerate(drop_begin(Set.Targets, FirstStep)))
    Each.Step = Index + 1;
  FirstStep = Set.Targets.size();
  addTargets("last-step", Role::Job);
  for (Target &Each : drop_begin(Set.Targets, FirstStep))
    Each.Step = tasktrail_last_step;
  addTargets("details-from", Role::Describe);
  R.Values = values("name");
  R.Group = values("group");
  R.TraceParent = value("trace-parent");
  R.Link = values("link");
  R.PartOf = values("part-of");
  R.PrivateLabel = flag("private-name");
  addTargets("until", Role::Until);
  R.HasUntil = has("until");
  addTargets("exits", Role::Exit);
  if (!checkKeys())
    return;
  int Forms = has("function") + has("steps") + has("details-from");
  if (!Forms)
    require("function");
  if (Forms > 1)
    fail(R.Where, "a 'jobs' rule takes only one of 'function', 'steps' and "
                  "'details-from'; write a second rule for the other");
  requireWith("last-step", "steps");
  if (has("details-from"))
    checkDetails();
  else if (R.Values.empty())
    R.Values.push_back({Value::Root::Literal, 0, "", {}, R.Title, R.Where});
}

void RuleReader::setForm(SpawnForm Form, std::optional<Value> Subject) {
  if (!Subject)
    return;
  if (R.Subject)
    fail(Subject->Where, "a 'spawns' rule hands over its work in one way only; "
                         "write a second rule for this one");
  R.Form = Form;
  R.Subject = std::move(Subject);
}

/// The keys that only a preset has.
void RuleReader::readPresetSpawn() {
  setForm(SpawnForm::Adapted, argument("adapt"));
  setForm(SpawnForm::Unfollowed, argument("skip"));
  R.Because = text("because");
  R.ReturnsCoroutine = flag("returns-coroutine");
  R.Continues = flag("continues");
  R.Carries = flag("carries");
  R.RunsOnce = flag("runs-once") || R.Carries;
  R.Posts = flag("posts");
  R.Stands = flag("stands");
  addTargets("taken-in", Role::Take);
}

void RuleReader::readSpawn() {
  size_t EarlierFaults = Set.Faults.size();
  addTargets("call", Role::Spawn);
  setForm(SpawnForm::Callable, argument("callable"));
  setForm(SpawnForm::Callback, argument("function"));
  setForm(SpawnForm::Object, value("object"));
  setForm(SpawnForm::Object, value("fiber"));
  setForm(SpawnForm::Coroutine, argument("coroutine"));
  R.Data = argument("data");
  addTargets("runs-in", Role::Run);
  R.RunsOn = value("runs-on");
  R.Values = values("stage");
  addTargets("through", Role::SpawnThrough);
  addTargets("except", Role::Except);
  R.StartsThread = flag("thread");
  R.KeepsData = flag("keep-data");
  R.OpaqueData = flag("opaque-data");
  R.Copies = flag("copies");
  R.OnlyVoid = flag("only-void");
  if (R.isPreset())
    readPresetSpawn();
  readAdapter();
  // Those keys combine in other ways.
  if (!checkKeys() || R.Carries || R.Posts || R.Form == SpawnForm::Adapted)
    return;
  require("call");
  if (!R.Subject && Set.Faults.size() == EarlierFaults)
    fail(R.Where, "a 'spawns' rule needs 'callable', 'function' and 'data', "
                  "'object' and 'runs-in', 'coroutine' or 'fiber'");
  requireWith("function", "data");
  requireWith("data", "function");
  requireWith("keep-data", "data");
  requireWith("opaque-data", "data");
  requireWith("copies", "callable");
  if (R.KeepsData && R.OpaqueData)
    fail(R.Where, "'keep-data' says that the library reads the data, and "
                  "'opaque-data' that it does not; remove one of them");
  requireWith("object", "runs-in");
  requireWith("runs-in", "object");
  requireWith("runs-on", "runs-in");
}

void RuleReader::readWait() {
  addTargets("call", Role::Wait);
  addTargets("destructor", Role::Wait);
  addTargets("except", Role::Except);
  R.InDestructor = has("destructor");
  R.IsLock = flag("lock");
  if (checkKeys() && has("call") == R.InDestructor)
    fail(R.Where, "a 'waits' rule needs either 'call' or 'destructor'");
}

void RuleReader::readSwitch() {
  addTargets("call", Role::Switch);
  R.Subject = value("to");
  if (checkKeys())
    require("call");
}

void RuleReader::readCompile() {
  R.Title = text("engine");
  addTargets("call", Role::Compile);
  R.Values = values("label");
  R.LabelSize = value("label-size");
  R.PrivateLabel = flag("private-label");
  R.Serial = flag("serial");
  R.Cached = flag("cached");
  if (R.isPreset()) {
    R.OnlyLabels = flag("only-labels");
    R.LabelsResult = flag("labels-result") || R.OnlyLabels;
    R.LabelTexts = values("label-texts");
    R.LabelOf = argument("label-of");
  }
  addTargets("waits", Role::CompileWait);
  addTargets("except", Role::Except);
  readAdapter();
  if (!checkKeys())
    return;
  require("engine");
  require("call");
  requireWith("label-size", "label");
}

static void readAdapter(const Node &Map, RuleSet &Set) {
  Fields Entry(Map, "an adapter", Set.Faults);
  std::string After = Entry.text("after"), Mentions = Entry.text("mentions");
  std::optional<size_t> File = Entry.choice("header", namesOf(adapterFiles()));
  std::vector<Name> Beside = Entry.names("beside");
  if (!Entry.checkKeys() || !File)
    return;
  if (Beside.empty())
    Beside.emplace_back();
  for (Name &Neighbour : Beside)
    Set.Adapters.push_back({After, adapterFiles()[*File].Text,
                            std::move(Neighbour.Parts), Mentions});
}

static void readDocument(const Node &Document, RuleSet &Set) {
  if (Document.Is == Node::Shape::Empty)
    return;
  Fields Top(Document, "a rules file", Set.Faults);
  const std::pair<StringRef, void (RuleReader::*)()> Sections[] = {
      {"registries", &RuleReader::readRegistry},
      {"jobs", &RuleReader::readJob},
      {"spawns", &RuleReader::readSpawn},
      {"waits", &RuleReader::readWait},
      {"switches", &RuleReader::readSwitch},
      {"compiles", &RuleReader::readCompile}};
  size_t EarlierRules = Set.Rules.size();
  for (auto [Section, Read] : Sections)
    for (const Node &Map : Top.items(Section))
      (RuleReader(Map, Section, Set).*Read)();
  append_range(Set.Factories, Top.names("factories"));

  if (Document.Where.In->IsPreset) {
    for (const Node &Map : Top.items("adapters"))
      readAdapter(Map, Set);
    Set.OpenMP |= Top.flag("openmp");
    // loadRules has acted on this already.
    Top.flag("only-cxx");
    std::string OnlyWith = Top.text("only-with");
    for (Rule &Each : drop_begin(Set.Rules, EarlierRules))
      Each.OnlyWith = OnlyWith;
  } else {
    std::vector<std::string> Known = namesOf(presetFiles());
    Known.emplace_back("default");
    std::vector<std::string> Presets = Top.choices("presets", Known);
    if (Top.has("presets"))
      Set.Presets = std::move(Presets);
  }
  Top.checkKeys();
}

void parseRules(Source From, RuleSet &Set) {
  const Source &Kept = Set.Sources.emplace_back(std::move(From));
  for (const Node &Document : readDocuments(Kept, Set.Faults))
    readDocument(Document, Set);
}

void readPreset(const EmbeddedFile &Preset, RuleSet &Set) {
  const Source &Kept =
      Set.Sources.emplace_back(Source{"<preset " + Preset.Name.str() + ">",
                                      Preset.Text.str(), /*IsPreset=*/true});
  for (const Node &Document : unpackDocuments(Preset.Packed, Kept))
    readDocument(Document, Set);
}

} // namespace tasktrail::rules

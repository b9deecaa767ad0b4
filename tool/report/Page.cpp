// Arranges blocks into sections, and writes them as JSON for the page's script.
//
// Users' text stays text in three ways: the JSON has no "<", so it cannot end
// its element; the script makes only text nodes of it; and the page's policy
// lets nothing be fetched, and no script run but its own and the shards that
// that one loads.

#include "report/Page.h"
#include "analysis/Json.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/SHA256.h"
#include <map>
#include <set>

using namespace llvm;

namespace tasktrail::report {

#include "Assets.inc"

/// The block's or the column's field of that name, if it has one of that type.
template <class T> static T *fieldOf(Value &Of, std::string_view Name) {
  for (auto &[Each, Content] : std::get<Value::Map>(Of.Data))
    if (Each == Name)
      return std::get_if<T>(&Content.Data);
  return nullptr;
}

/// Marks each figure that a caveat is about, and puts the caveat above them.
static void addWarnings(Value &Shown, const Caveats &Known) {
  const auto *Listing = fieldOf<std::string>(Shown, "listing");
  if (!Listing)
    return;
  auto *Columns = fieldOf<Value::List>(Shown, "columns");
  SetVector<const Caveats::Entry *> Given;
  for (Value &Column :
       Columns ? *Columns : *fieldOf<Value::List>(Shown, "figures")) {
    const auto *Field = fieldOf<std::string>(Column, "field");
    auto About = Known.about(*Listing, Field ? *Field : "");
    if (!Field || About.empty())
      continue;
    Given.insert(About.begin(), About.end());
    bool IsLowerBound = Known.isLowerBound(*Listing, *Field);
    auto &Fields = std::get<Value::Map>(Column.Data);
    Fields.emplace_back("at_least", IsLowerBound);
    Fields.emplace_back("doubt", About.front()->Detail);
  }
  Value::List Warnings;
  for (const Caveats::Entry *Each : Given)
    Warnings.emplace_back(Each->Detail);
  std::get<Value::Map>(Shown.Data)
      .emplace_back("warnings", std::move(Warnings));
}

Page::Page(const Caveats &Known) : Known(Known) {
  for (const Caveats::Entry &Each : Known.all())
    All.Findings.push_back({Finding::Level::Warning,
                            "Some figures may mislead: " + Each.Name,
                            "",
                            {Each.Detail}});
}

void Page::add(Presentation Added) {
  for (Value &Each : make_second_range(Added.Blocks))
    addWarnings(Each, Known);
  All.IsDamaged |= Added.IsDamaged;
  All.IsSelection |= Added.IsSelection;
  std::move(Added.Blocks.begin(), Added.Blocks.end(),
            std::back_inserter(All.Blocks));
  append_range(All.Findings, Added.Findings);
  if (!Added.Subject.empty())
    All.Subject = Added.Subject;
}

void Page::addSection(std::string Title, Value::List Blocks) {
  Extra.emplace_back(std::move(Title), std::move(Blocks));
}

Value Page::takeFindings() {
  using Level = Finding::Level;
  if (none_of(All.Findings,
              [](const Finding &Each) { return Each.Weight < Level::Note; }))
    All.Findings.push_back(
        {Level::Good,
         std::string("No duplicates, no crash and no lost records") +
             (All.IsSelection ? " in this part" : "")});
  Value::List Findings;
  for (auto [Weight, Name] : {std::pair{Level::Incomplete, "error"},
                              {Level::Error, "error"},
                              {Level::Warning, "warning"},
                              {Level::Note, "note"},
                              {Level::Good, "good"}})
    for (const Finding &Each : All.Findings) {
      if (Each.Weight != Weight)
        continue;
      Value::Map Fields = Each.Address.empty()
                              ? Value::Map{{"text", Each.Headline}}
                              : link(Each.Headline, Each.Address);
      Fields.emplace_back("level", Name);
      Fields.emplace_back("lines", Each.Lines);
      Findings.emplace_back(std::move(Fields));
    }
  return Block("findings", "Needs attention").set("findings", Findings).take();
}

static void appendData(std::string &Html, const std::string &Id,
                       StringRef Json) {
  Html += "<script type=\"application/json\" id=\"" + Id + "\">";
  for (char C : Json)
    C == '<' ? Html += "\\u003c" : Html += C;
  Html += "</script>\n";
}

Value::Map Page::takeSections() {
  All.Blocks.emplace_back(overview(1), takeFindings());
  std::multimap<unsigned, std::pair<Place, Value> *> ByOrder;
  for (auto &Each : All.Blocks)
    ByOrder.emplace(Each.first.Order, &Each);
  std::vector<std::pair<std::string, Value::List>> Sections;
  Value::List OfJob;
  for (auto *Each : make_second_range(ByOrder)) {
    if (Each->first.Section == JobPageName) {
      OfJob.push_back(std::move(Each->second));
      continue;
    }
    if (Sections.empty() || Sections.back().first != Each->first.Section)
      Sections.emplace_back(Each->first.Section, Value::List());
    Sections.back().second.push_back(std::move(Each->second));
  }
  std::move(Extra.begin(), Extra.end(), std::back_inserter(Sections));

  Value::List Described;
  std::set<std::string> Addresses{addressOf("Find")};
  for (auto &[Title, Blocks] : Sections) {
    std::string Address = addressOf(Title);
    while (!Addresses.insert(Address).second)
      Address += '-';
    Value::Map Fields{{"address", Address}, {"title", Title}};
    Fields.emplace_back("blocks", std::move(Blocks));
    Described.emplace_back(std::move(Fields));
  }
  Value::Map Fields{{"title", All.Subject}};
  Fields.emplace_back("sections", std::move(Described));
  Fields.emplace_back("job", std::move(OfJob));
  return Fields;
}

std::string Page::takeHtml(Data &Stored, uint32_t Processes) {
  Value::Map Fields = takeSections();
  Fields.emplace_back("damaged", All.IsDamaged);
  Fields.emplace_back("processes", Processes);
  Fields.emplace_back("stores", std::move(Stored.Stores));
  std::string Json, Elements;
  appendJson(Json, std::move(Fields));
  appendData(Elements, "data", Json);
  for (auto &[Name, Shard] : Stored.Shards)
    if (!Shard.empty())
      appendData(Elements, "shard-" + Name, std::exchange(Shard, {}));

  std::string ScriptHash =
      encodeBase64(SHA256::hash(arrayRefFromStringRef(PageScript)));
  return (PageOpening + R"(<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; )" +
          "style-src 'unsafe-inline'; script-src 'sha256-" + ScriptHash +
          R"(' 'strict-dynamic'">
<title>tasktrail</title>
<style>)" +
          PageStyle +
          R"(</style>
<header><h1>tasktrail</h1></header>
<main><noscript>This report needs JavaScript.</noscript></main>
)" + Elements +
          "<script>" + PageScript + "</script>\n</html>\n")
      .str();
}

} // namespace tasktrail::report

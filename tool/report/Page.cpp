// Arranges blocks into sections, and writes them as JSON for the page's script.
//
// Users' text stays text in three ways: the JSON has no "<", so it cannot end
// its element; the script makes only text nodes of it; and the page's policy
// lets no other script run and nothing be fetched.

#include "report/Page.h"
#include "analysis/Json.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/SHA256.h"
#include <map>
#include <set>

using namespace llvm;

namespace tasktrail::report {

#include "Assets.inc"

void Page::add(Presentation Added) {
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
        {Level::Good, "No duplicates, no crash and no lost records"});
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
      Fields.emplace_back("lines",
                          Value::List(Each.Lines.begin(), Each.Lines.end()));
      Findings.emplace_back(std::move(Fields));
    }
  return Block("findings", "Needs attention").set("findings", Findings).take();
}

static std::string withoutMarkup(StringRef Json) {
  std::string Safe;
  for (char C : Json)
    C == '<' ? Safe += "\\u003c" : Safe += C;
  return Safe;
}

std::string Page::takeHtml() {
  All.Blocks.emplace_back(overview(1), takeFindings());
  std::multimap<unsigned, std::pair<Place, Value> *> ByOrder;
  for (auto &Each : All.Blocks)
    ByOrder.emplace(Each.first.Order, &Each);
  std::vector<std::pair<std::string, Value::List>> Sections;
  for (auto *Each : make_second_range(ByOrder)) {
    if (Sections.empty() || Sections.back().first != Each->first.Section)
      Sections.emplace_back(Each->first.Section, Value::List());
    Sections.back().second.push_back(std::move(Each->second));
  }
  std::move(Extra.begin(), Extra.end(), std::back_inserter(Sections));

  Value::List Described;
  std::set<std::string> Addresses;
  for (auto &[Title, Blocks] : Sections) {
    std::string Address = addressOf(Title);
    while (!Addresses.insert(Address).second)
      Address += '-';
    Value::Map Fields{{"address", Address}, {"title", Title}};
    Fields.emplace_back("blocks", std::move(Blocks));
    Described.emplace_back(std::move(Fields));
  }
  Value::Map Data{{"title", All.Subject}};
  Data.emplace_back("sections", std::move(Described));
  std::string Json;
  appendJson(Json, std::move(Data));

  std::string ScriptHash =
      encodeBase64(SHA256::hash(arrayRefFromStringRef(PageScript)));
  return (PageOpening + R"(<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; )" +
          "style-src 'unsafe-inline'; script-src 'sha256-" + ScriptHash + R"('">
<title>tasktrail</title>
<style>)" +
          PageStyle +
          R"(</style>
<header><h1>tasktrail</h1></header>
<main><noscript>This report needs JavaScript.</noscript></main>
<script type="application/json" id="data">)" +
          withoutMarkup(Json) + "</script>\n<script>" + PageScript +
          "</script>\n</html>\n")
      .str();
}

} // namespace tasktrail::report

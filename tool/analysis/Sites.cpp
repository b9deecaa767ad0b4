// Lists site tables, and compares a program's with those of its inputs.

#include "analysis/Sites.h"
#include "analysis/Registry.h"
#include <map>
#include <set>

using namespace llvm;
using namespace tasktrail;

namespace {

template <class Row> class GivenRows : public Listing<Row> {
protected:
  GivenRows(std::string Name, ListingOptions Options, ArrayRef<Row> Given)
      : Listing<Row>(std::move(Name), std::move(Options)), Given(Given) {}

private:
  void subscribe(ParserContext &) override {}
  void complete() override {
    for (const Row &Each : Given)
      this->add(Each);
  }

  ArrayRef<Row> Given;
};

class Sites final : public GivenRows<TableSite> {
public:
  Sites(ListingOptions Options, ArrayRef<TableSite> Given)
      : GivenRows("sites", std::move(Options), Given) {
    field("kind", [](const TableSite &Of) { return siteKindName(Of.Kind); });
    field("rule", &TableSite::Rule);
    field("site", &TableSite::At);
    field("skipped", &TableSite::Skipped);
    field("key", &TableSite::Key);
    field(
        "object", [](const TableSite &Of) { return Of.At->Object; },
        Audience::Merged);
  }
};

class Candidates final : public GivenRows<Candidate> {
public:
  Candidates(ListingOptions Options, ArrayRef<Candidate> Given)
      : GivenRows("sites", std::move(Options), Given) {
    field("registry", &Candidate::Rule);
    field("key", &Candidate::Key);
    field("site", &Candidate::At);
    field("found_in", [](const Candidate &Of) { return Of.At->Object; });
    field("linked", &Candidate::Linked);
  }
};

auto placeAndKey(const TableSite &Of) {
  return std::tuple(Of.Rule, Of.Key, Of.At->File, Of.At->Line, Of.At->Column);
}

} // namespace

std::vector<Candidate> tasktrail::findCandidates(std::string_view Key,
                                                 ArrayRef<TableSite> Program,
                                                 ArrayRef<TableSite> Others) {
  auto Matches = [&](const TableSite &Each) {
    return Each.Kind == SiteKind::Add && Each.Key &&
           namesKey(Key, Each.Rule, *Each.Key);
  };
  std::set<decltype(placeAndKey({}))> Linked, Listed;
  for (const TableSite &Each : Program)
    if (Matches(Each))
      Linked.insert(placeAndKey(Each));

  std::vector<Candidate> Found;
  for (const TableSite &Each : Others) {
    if (!Matches(Each))
      continue;
    Found.push_back({Each, Linked.count(placeAndKey(Each)) != 0});
    Listed.insert(placeAndKey(Each));
  }
  for (const TableSite &Each : Program)
    if (Matches(Each) && Listed.insert(placeAndKey(Each)).second)
      Found.push_back({Each, true});
  return Found;
}

std::vector<TableSite>
tasktrail::findUnlinkedComputed(ArrayRef<TableSite> Program,
                                ArrayRef<TableSite> Others) {
  std::set<decltype(placeAndKey({}))> Linked;
  for (const TableSite &Each : Program)
    Linked.insert(placeAndKey(Each));
  std::set<std::string_view> Objects;
  std::vector<TableSite> Found;
  for (const TableSite &Each : Others)
    if ((Each.Kind == SiteKind::Add || Each.Kind == SiteKind::AddThrough) &&
        !Each.Key && !Linked.count(placeAndKey(Each)) &&
        Objects.insert(Each.At->Object).second)
      Found.push_back(Each);
  return Found;
}

std::vector<std::string>
tasktrail::describeLeftAlone(ArrayRef<TableSite> Sites) {
  // By reason: the first file, and how many there are.
  std::map<std::string_view, std::pair<std::string_view, size_t>> Files;
  for (const TableSite &Each : Sites)
    if (Each.Kind == SiteKind::File && Each.Skipped)
      ++Files.try_emplace(*Each.Skipped, Each.At->File, 0).first->second.second;
  std::vector<std::string> Lines;
  for (const auto &[Why, Seen] : Files)
    Lines.push_back("the plugin left " + std::string(Seen.first) +
                    (Seen.second > 1
                         ? " and " + std::to_string(Seen.second - 1) + " more"
                         : "") +
                    " alone: " + std::string(Why));
  return Lines;
}

std::unique_ptr<ListingBase> tasktrail::listSites(ListingOptions Options,
                                                  ArrayRef<TableSite> Given) {
  return std::make_unique<Sites>(std::move(Options), Given);
}

std::unique_ptr<ListingBase>
tasktrail::listCandidates(ListingOptions Options, ArrayRef<Candidate> Found) {
  return std::make_unique<Candidates>(std::move(Options), Found);
}

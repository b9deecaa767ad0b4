// The report's registry, and the duplicates in it. Equal rows, as each rank of
// a run has, are shown once with a count.

#include "analysis/Registry.h"
#include "analysis/Display.h"
#include "analysis/Json.h"
#include "report/sections/Part.h"
#include "llvm/ADT/StringMap.h"

namespace tasktrail::report {
namespace {

constexpr size_t MostRows = 50000;

/// Rows in order of first appearance, each ending in how often it appeared.
class MergedRows {
public:
  /// Returns whether the row is new.
  bool add(Value::List Cells) {
    std::string Identity;
    appendJson(Identity, Cells);
    auto Found = Positions.find(Identity);
    ++Total;
    if (Found != Positions.end()) {
      ++Rows[Found->second].second;
    } else if (Rows.size() < MostRows) {
      Positions[Identity] = Rows.size();
      Rows.emplace_back(std::move(Cells), 1);
      return true;
    }
    return false;
  }

  Block take(TableBuilder Table, const char *Title, const char *Command) {
    uint64_t Shown = 0;
    for (auto &[Cells, Count] : Rows) {
      Cells.emplace_back(Count);
      Shown += Count;
      Table.add(std::move(Cells));
    }
    Block Result = Table.take(Title);
    Result.showing(Shown, Total, "adds",
                   std::string("the first; `tasktrail ") + Command +
                       "` lists them all");
    return Result;
  }

  uint64_t Total = 0;

private:
  std::vector<std::pair<Value::List, uint64_t>> Rows;
  llvm::StringMap<size_t> Positions;
};

class RegistryPart final : public Part {
public:
  std::string name() const override { return "registry"; }

  void start(ParserContext &Context) override {
    Context.on<records::Registration>(
        [this](const records::Registration &Add) { addRegistration(Add); });
    Context.on<records::Duplicate>(
        [this](const records::Duplicate &Pair) { addDuplicate(Pair); });
  }

private:
  void addRegistration(const records::Registration &Add) {
    Value Caller;
    if (Add.Callers && !Add.Callers->frames().empty())
      Caller = displaySite(Add.Callers->frames().front());
    Adds.add({displayKey(Add),
              std::string(Add.Registry) +
                  (Add.Instance > 1 ? " #" + std::to_string(Add.Instance) : ""),
              stateName(Add.Final), siteAndObject(Add.At), Caller, Add.Job});
  }

  void addDuplicate(const records::Duplicate &Pair) {
    constexpr const char *Verbs[] = {" loses to ", " replaces ", " joins ",
                                     " collides with "};
    std::string Key = displayKey(Pair.Second);
    std::string First = siteAndObject(Pair.First.At);
    std::string Second = siteAndObject(Pair.Second.At);
    if (Duplicates.add({link(Key, addressOf("Registry", Key)),
                        Pair.Second.Registry, First, Second,
                        winnerName(Pair.Kept)}))
      Found.addLine(std::string(Pair.Second.Registry) + " “" +
                    excerpt(Key, 80) + "”: " + Second +
                    Verbs[unsigned(Pair.Kept)] + First);
  }

  void present() override {
    if (Adds.Total)
      show({"Registry", 20},
           Adds.take(TableBuilder({{"Key", Cell::Code},
                                   {"Registry"},
                                   {"State", Cell::State},
                                   {"Added at", Cell::Code},
                                   {"Called from", Cell::Code},
                                   {"Job"},
                                   {"Adds", Cell::Count}}),
                     "", "registry")
               .set("search", true));
    if (!Duplicates.Total)
      return;
    Found.Headline = counted(Duplicates.Total, "duplicate registration");
    raise(std::move(Found));
    show({"Duplicates", 21},
         Duplicates.take(TableBuilder({{"Key", Cell::Code},
                                       {"Registry"},
                                       {"First", Cell::Code},
                                       {"Second", Cell::Code},
                                       {"Winner", Cell::State},
                                       {"Times", Cell::Count}}),
                         "", "duplicates"));
  }

  MergedRows Adds, Duplicates;
  Finding Found{Finding::Level::Warning, "", addressOf("Duplicates")};
};

const Registered<PartEntry> Entry({"registry", makePart<RegistryPart>});

} // namespace
} // namespace tasktrail::report

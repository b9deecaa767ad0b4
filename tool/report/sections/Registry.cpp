// The report's registry, and the duplicates in it. Equal rows, as each rank of
// a run has, are shown once with a count.

#include "analysis/Registry.h"
#include "analysis/Display.h"
#include "report/sections/Part.h"
#include "report/sections/StoredTable.h"
#include <set>

namespace tasktrail::report {
namespace {

class RegistryPart final : public Part {
public:
  using Part::Part;
  std::string name() const override { return "registry"; }

  void start(ParserContext &Context) override {
    Context.on<records::Registration>(
        [this](const records::Registration &Add) { addRegistration(Add); });
    Context.on<records::Duplicate>(
        [this](const records::Duplicate &Pair) { addDuplicate(Pair); });
  }

private:
  SharedText placeOf(const records::Site *At) {
    SharedText &Known = Places[At];
    if (!Known.Number)
      Known = Stored.share(siteAndObject(At));
    return Known;
  }

  void addRegistration(const records::Registration &Add) {
    const records::Site *Caller = nullptr;
    if (Add.Callers && !Add.Callers->frames().empty())
      Caller = &Add.Callers->frames().front();
    Adds.add(displayKey(Add),
             std::string(Add.Registry) +
                 (Add.Instance > 1 ? " #" + std::to_string(Add.Instance) : ""),
             stateName(Add.Final), placeOf(Add.At), Stored.share(Caller),
             shortJobName(Add), 1);
  }

  void addDuplicate(const records::Duplicate &Pair) {
    constexpr const char *Verbs[] = {" loses to ", " replaces ", " joins ",
                                     " collides with "};
    std::string Key = displayKey(Pair.Second);
    Duplicates.add(Key, Pair.Second.Registry, placeOf(Pair.First.At),
                   placeOf(Pair.Second.At), winnerName(Pair.Kept), 1);
    if (!Found.hasRoom())
      return;
    std::string Line =
        std::string(Pair.Second.Registry) + " “" + excerpt(Key, 80) +
        "”: " + siteAndObject(Pair.Second.At) + Verbs[unsigned(Pair.Kept)] +
        siteAndObject(Pair.First.At);
    // Each rank of a run has the same duplicates.
    if (Told.insert(Line).second)
      Found.addLine(std::move(Line));
  }

  void present() override {
    if (Adds.size())
      show({"Registry", 20},
           writeTable(Adds, {{"Key", Cell::Code, "key"},
                             {"Registry", Cell::Text, "registry"},
                             {"State", Cell::State, "state"},
                             {"Added at", Cell::Code, "site"},
                             {"Called from", Cell::Code, "caller"},
                             {"Job", Cell::Text, "job_name"},
                             {"Adds", Cell::Count, "count"}})
               .findable());
    if (!Duplicates.size())
      return;
    Found.Headline = counted(Duplicates.size(), "duplicate registration");
    raise(std::move(Found));
    show({"Duplicates", 21},
         writeTable(Duplicates,
                    {{"Key", Cell::Code, "key", addressOf("Registry", "")},
                     {"Registry", Cell::Text, "registry"},
                     {"First", Cell::Code, "first"},
                     {"Second", Cell::Code, "second"},
                     {"Winner", Cell::State, "winner"},
                     {"Times", Cell::Count, "count"}}));
  }

  Store Adds{
      Stored,
      "keys",
      {"key registry state site caller job_name count", 1, 1, SpillBudget}};
  Store Duplicates{
      Stored, "duplicates", {"key registry first second winner count", 1, 1}};
  llvm::DenseMap<const records::Site *, SharedText> Places;
  std::set<std::string> Told;
  Finding Found{Finding::Level::Warning, "", addressOf("Duplicates")};
};

const Registered<PartEntry> Entry({"registry", makePart<RegistryPart>});

} // namespace
} // namespace tasktrail::report

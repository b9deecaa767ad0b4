// The leaders of the store NAME are the stores "NAME leaders" and "NAME leaders
// by job", with the same fields.

#include "report/sections/StoredTable.h"
#include "report/sections/Highest.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

using namespace llvm;

namespace tasktrail::report {
namespace {

/// As many as page/table.js shows at first.
constexpr size_t LeadersPerColumn = 100;

class Leaders final : public Digest {
public:
  Leaders(const Store &Of, ArrayRef<size_t> Fields, bool ByJob)
      : Digest(ByJob ? 2 : 0),
        Kept(Of.Into, Of.Name + (ByJob ? " leaders by job" : " leaders"),
             {Of.Shape.Fields, Of.Shape.KeyFields}) {
    for (size_t Index : Fields)
      Columns.emplace_back(Index, LeadersPerColumn);
  }

  Store Kept;

private:
  void add(std::string_view Packed, ArrayRef<Field> Fields) override {
    for (auto &[Index, Best] : Columns) {
      // Null is below every number, and signs keep their order.
      uint64_t Score = Fields[Index].Is == Field::Type::Null
                           ? 0
                           : uint64_t(Fields[Index].Number) ^ uint64_t(1) << 63;
      if (Best.admits(Score))
        Best.add(Score, {Position, std::string(Packed)});
    }
    ++Position;
  }

  void summarize(std::string_view) override {
    std::set<Numbered> Distinct;
    for (auto &[Index, Best] : Columns)
      for (Numbered &Each : Best.take())
        Distinct.insert(std::move(Each));
    for (const Numbered &Each : Distinct)
      Kept.addPacked(Each.second);
  }

  /// A row with its position, as two rows may be equal.
  using Numbered = std::pair<uint64_t, std::string>;
  std::vector<std::pair<size_t, Highest<Numbered>>> Columns;
  uint64_t Position = 0;
};

} // namespace

Block writeTable(Store &Rows, const std::vector<Heading> &Headings) {
  std::vector<size_t> Figures;
  for (const Heading &Each : Headings)
    if (Each.Kind == Cell::Count || Each.Kind == Cell::Duration)
      Figures.push_back(Rows.indexOf(Each.Field));
  Leaders OfAll(Rows, Figures, /*ByJob=*/false);
  Leaders OfJobs(Rows, Figures, /*ByJob=*/true);
  if (StringRef(Rows.Shape.Fields).starts_with("process job "))
    Rows.write({&OfAll, &OfJobs});
  else
    Rows.write({&OfAll});
  OfAll.Kept.write();
  OfJobs.Kept.write();
  Block Table("table", "");
  Table.set("columns", describe(Headings)).set("store", Rows.Name);
  return Table;
}

} // namespace tasktrail::report

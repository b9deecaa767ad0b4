// A shard is small enough to load in a few milliseconds, and large enough that
// ten million tasks make thousands of files and not millions.

#include "report/data/Shard.h"
#include "analysis/Json.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <charconv>

namespace tasktrail::report {

constexpr size_t MostRows = 8192, MostValueBytes = 256 << 10;

/// Whether a script can add two such numbers without rounding.
static bool isNarrow(int64_t Number) { return llvm::isInt<52>(Number); }

static void appendNumber(std::string &Into, int64_t Number) {
  char Digits[24];
  std::string_view Text(
      Digits, std::to_chars(Digits, std::end(Digits), Number).ptr - Digits);
  if (isNarrow(Number))
    Into += Text;
  else
    appendJsonString(Into, Text);
}

void Shard::Column::endRun() {
  if (!Repeats)
    return;
  if (!Runs.empty())
    Runs += ',';
  if (Repeats > 1)
    Runs += '[';
  Difference ? appendNumber(Runs, *Difference) : void(Runs += "null");
  if (Repeats > 1) {
    appendNumber(Runs += ',', int64_t(Repeats));
    Runs += ']';
  }
  Repeats = 0;
}

void Shard::Column::add(std::optional<int64_t> Number) {
  // A damaged log may hold any number, so the difference may wrap around.
  if (Number) {
    IsWide |= !isNarrow(*Number);
    Number = int64_t(uint64_t(*Number) - std::exchange(Previous, *Number));
    IsWide |= !isNarrow(*Number);
  }
  if (Number != Difference)
    endRun();
  Difference = Number;
  ++Repeats;
}

int64_t Shard::indexOf(const Field &Given, Column &In) {
  llvm::StringRef Text = Texts.textOf(Given);
  if (In.Recent && In.Recent->first() == Text)
    return In.Recent->second;
  auto [Entry, IsNew] = In.Indices.try_emplace(Text, In.Indices.size());
  In.Recent = &*Entry;
  if (IsNew) {
    ValueBytes += Text.size();
    if (!In.Values.empty())
      In.Values += ',';
    if (Given.Is == Field::Type::Json)
      In.Values += Text;
    else
      appendJsonString(In.Values, Text);
  }
  return Entry->second;
}

void Shard::add(llvm::ArrayRef<Field> Fields) {
  if (!Rows++)
    Columns = std::vector<Column>(Fields.size());
  for (auto [Given, In] : llvm::zip_equal(Fields, Columns))
    if (Given.Is == Field::Type::Null)
      In.add(std::nullopt);
    else
      In.add(Given.Is == Field::Type::Number ? Given.Number
                                             : indexOf(Given, In));
}

bool Shard::isFull() const {
  return Rows == MostRows || ValueBytes >= MostValueBytes;
}

std::string Shard::takeJson() {
  std::string Json;
  for (Column &Each : Columns) {
    Each.endRun();
    Json.append(Json.empty() ? "[" : ",").append("{\"runs\":[") += Each.Runs;
    if (!Each.Values.empty())
      Json.append("],\"values\":[") += Each.Values;
    Json += Each.IsWide ? "],\"wide\":true}" : "]}";
  }
  Rows = ValueBytes = 0;
  return Json += ']';
}

} // namespace tasktrail::report

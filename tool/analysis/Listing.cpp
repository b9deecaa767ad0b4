// Chooses a listing's columns, and orders its cells.

#include "analysis/Listing.h"
#include "analysis/NearMisses.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace tasktrail;

static bool precedes(const Value &A, const Value &B) {
  if (A.Data.index() != B.Data.index())
    return A.Data.index() < B.Data.index();
  if (const auto *Number = A.getIf<int64_t>())
    return *Number > *B.getIf<int64_t>();
  if (const auto *Number = A.getIf<double>())
    return *Number > *B.getIf<double>();
  if (const auto *Truth = A.getIf<bool>())
    return *Truth && !*B.getIf<bool>();
  if (const auto *Text = A.getIf<std::string>())
    return StringRef(*Text).compare_numeric(*B.getIf<std::string>()) < 0;
  if (const auto *At = A.getIf<const records::Site *>()) {
    const records::Site *Other = *B.getIf<const records::Site *>();
    return std::tie((*At)->File, (*At)->Line, (*At)->Column) <
           std::tie(Other->File, Other->Line, Other->Column);
  }
  if (const auto *Items = A.getIf<Value::List>())
    return Items->size() > B.getIf<Value::List>()->size();
  return false;
}

bool tasktrail::sortsBefore(const Value &A, const Value &B, bool Reverse) {
  if (A.isNull() || B.isNull())
    return !A.isNull();
  return Reverse ? precedes(B, A) : precedes(A, B);
}

/// As it is spelled in jsonl, in the heading of the text, or like a flag.
static bool isNamed(const Column &Field, StringRef Wanted) {
  std::string Plain = Wanted.lower();
  std::replace(Plain.begin(), Plain.end(), '-', '_');
  return Field.Name == Wanted || Field.Name == Plain ||
         (Field.In == Column::Unit::Nanoseconds && Field.Name == Plain + "_ns");
}

void ListingBase::addColumn(Column Added, Audience For) {
  bool ToPeople =
      For != Audience::Scripts && (For != Audience::Merged || Options.Merged);
  bool Show = Options.ForPeople ? ToPeople : For != Audience::People;
  bool Repeats = any_of(
      Shown, [&](size_t Index) { return Columns[Index].Name == Added.Name; });
  if (!SortColumn && isNamed(Added, Options.Sort) && !Options.Sort.empty()) {
    SortColumn = Columns.size();
    // People should see what they sorted by.
    Show |= Options.ForPeople && Added.In != Column::Unit::None;
  }
  if (Show && !Repeats)
    Shown.push_back(Columns.size());
  Columns.push_back(std::move(Added));
}

bool ListingBase::hasColumn(StringRef Wanted) const {
  return any_of(Columns,
                [&](const Column &Each) { return Each.Name == Wanted; });
}

Table ListingBase::emptyTable() const {
  Table Empty{Name, {}};
  for (size_t Index : Shown)
    Empty.Columns.push_back(Columns[Index]);
  return Empty;
}

Error ListingBase::checkSort() const {
  if (!lacksSortField())
    return Error::success();
  NearMisses Close(Options.Sort);
  std::string Names;
  for (const Column &Each : Columns) {
    Close.consider(Each.Name);
    if (!StringRef(Names + " ").contains(" " + Each.Name + " "))
      Names += " " + Each.Name;
  }
  std::string Hint = Close.suggestion();
  return createStringError(inconvertibleErrorCode(),
                           "--sort=" + Options.Sort + ": no such field" +
                               (Hint.empty() ? "; there are:" + Names : Hint));
}

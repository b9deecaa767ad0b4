// Chooses a listing's columns, and hands its rows over in pieces.

#include "analysis/Listing.h"
#include "analysis/Display.h"
#include "reader/Following.h"
#include "support/NearMisses.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace tasktrail;

/// Accepts `compile_wait_ns`, `COMPILE_WAIT` and `compile-wait` alike.
static bool isNamed(const Column &Field, StringRef Wanted) {
  std::string Plain = Wanted.lower();
  std::replace(Plain.begin(), Plain.end(), '-', '_');
  return Field.Name == Wanted || Field.Name == Plain ||
         (Field.In == Column::Unit::Nanoseconds && Field.Name == Plain + "_ns");
}

void ListingBase::addColumn(Column Added, Audience For, Getter Get) {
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
  Getters.push_back(std::move(Get));
}

bool ListingBase::hasColumn(StringRef Wanted) const {
  return any_of(Columns,
                [&](const Column &Each) { return Each.Name == Wanted; });
}

void ListingBase::start(ParserContext &Given) {
  Context = &Given;
  Given.on<Caveat>([this](const Caveat &Each) { Said.add(Each); });
  if (Options.Follows)
    Given.on<Pause>([this](const Pause &) {
      if (PendingRows)
        Context->emit(takePiece());
    });
  subscribe(Given);
}

void ListingBase::fillCells(const void *Item) {
  Cells.resize(Shown.size());
  Value *Cell = Cells.data();
  for (size_t Index : Shown)
    Getters[Index](Item, *Cell++);
}

void ListingBase::addRow(const void *Item, bool Pinned) {
  ++Rows;
  if (SortColumn) {
    Getters[*SortColumn](Item, SortCell);
    if (!Sorted.admits(SortCell, Pinned && Options.Top))
      return;
    fillCells(Item);
    Sorted.add(Cells);
  } else if (!Options.Top || Rows <= Options.Top) {
    fillCells(Item);
    printCells();
  }
}

void ListingBase::printCells() {
  constexpr size_t RowsPerPiece = 1024, BytesPerPiece = 4 << 20;
  for (const Value &Cell : Cells)
    if (const auto *Text = Cell.getIf<std::string>())
      PendingSize += Text->size();
    else if (const auto *Fields = Cell.getIf<Value::Map>())
      PendingSize += Fields->size() * sizeof(Value::Map::value_type);
  if (PendingRows == Pending.size())
    Pending.emplace_back();
  Pending[PendingRows++].swap(Cells);
  if (PendingRows != RowsPerPiece && PendingSize <= BytesPerPiece)
    return;
  Output Piece = takePiece();
  if (!Options.Borrow)
    return Context->emit(std::move(Piece));
  Options.Borrow(Piece);
  Pending = std::move(std::get<Table>(Piece).Rows);
}

/// People get a sign in each cell. Scripts keep their numbers, and get a field
/// that names them. All pieces of a table must have the same fields, so that
/// field is in each listing that could need it.
void ListingBase::markLowerBounds(Table &Piece) const {
  Value::List Names;
  for (auto [Index, Field] : enumerate(Piece.Columns)) {
    if (!Said.isLowerBound(Name, Field.Name))
      continue;
    Names.emplace_back(Field.Name);
    for (std::vector<Value> &Row : Piece.Rows)
      if (Options.ForPeople && !Row[Index].isNull())
        Row[Index] = "\u2265 " + display(Row[Index], Field.In);
  }
  if (Options.ForPeople || !is_contained({"jobs", "compare"}, Name))
    return;
  Piece.Columns.push_back({"lower_bounds", Unit::None, /*Detail=*/true});
  for (std::vector<Value> &Row : Piece.Rows)
    Row.emplace_back(Names);
}

Table ListingBase::takePiece() {
  Table Piece{Name, {}};
  for (size_t Index : Shown)
    Piece.Columns.push_back(Columns[Index]);
  Pending.resize(std::exchange(PendingRows, 0));
  Piece.Rows.swap(Pending);
  PendingSize = 0;
  markLowerBounds(Piece);
  return Piece;
}

std::vector<Output> ListingBase::finish() {
  complete();
  while (Sorted.next(Cells))
    printCells();
  Table Last = takePiece();
  Last.Omitted = Skipped + (Options.Top && !Options.Follows
                                ? Rows - std::min(Rows, Options.Top)
                                : 0);
  return {std::move(Last)};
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

// Chooses a listing's columns, and hands its rows over in pieces.

#include "analysis/Listing.h"
#include "analysis/Display.h"
#include "reader/Following.h"
#include "support/Excess.h"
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

/// A caveat may come after the rows that it concerns, so the field that names
/// them is added to a whole piece of cells at a time.
static bool namesLowerBounds(StringRef Listing) {
  return Listing == "jobs" || Listing == "compare";
}

void ListingBase::addColumn(Column Added, Audience For,
                            std::unique_ptr<Getter> Get) {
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
  Get->Key = JsonFragment::key(Added.Name, Shown.empty() ? '{' : ',');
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
  WritesLines = Options.PrintJsonLines && !namesLowerBounds(Name);
  Given.on<Caveat>([this](const Caveat &Each) { Said.add(Each); });
  if (Options.Follows)
    Given.on<Pause>([this](const Pause &) {
      flushLines();
      Lines.forgetSites();
      // Even with no rows, it says which fields' caveats are to be told.
      if (PendingRows || (WritesLines && Rows))
        Context->emit(takePiece());
    });
  subscribe(Given);
}

LLVM_ATTRIBUTE_NOINLINE void ListingBase::fillCells(const void *Item) {
  Cells.resize(Shown.size());
  Value *Cell = Cells.data();
  for (size_t Index : Shown)
    Getters[Index]->fill(Item, *Cell++);
  if (RowBounds.empty())
    return;
  uint64_t Applying = 0;
  for (auto [Bit, Bound] : enumerate(RowBounds))
    Applying |= uint64_t(Bound.Applies(Item)) << Bit;
  Cells.emplace_back(Applying);
}

bool ListingBase::dropsRow(const void *Item) {
  if (SortColumn)
    Getters[*SortColumn]->fill(Item, SortCell);
  bool Drops = SortColumn ? Sorted.refuses(SortCell)
                          : Options.Top && Rows >= Options.Top;
  Rows += Drops;
  return Drops;
}

void ListingBase::addRow(const void *Item, bool Pinned) {
  ++Rows;
  if (SortColumn) {
    Getters[*SortColumn]->fill(Item, SortCell);
    if (!Sorted.admits(SortCell, Pinned && Options.Top))
      return;
    fillCells(Item);
    Sorted.add(Cells);
  } else if (!Options.Top || Rows <= Options.Top) {
    if (WritesLines)
      return printLine(Item);
    fillCells(Item);
    printCells();
  }
}

LLVM_ATTRIBUTE_NOINLINE void ListingBase::printLine(const void *Item) {
  for (size_t Index : Shown)
    Getters[Index]->write(Item, Lines);
  if (Lines.raw("}\n").isFull())
    flushLines();
}

void ListingBase::flushLines() {
  if (!Lines.text().empty())
    Options.PrintJsonLines(Lines.take());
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
  // By the bits of a row's last cell: the columns to mark.
  std::vector<std::vector<size_t>> Marked(size_t(1) << RowBounds.size());
  for (auto [Index, Field] : enumerate(Piece.Columns)) {
    uint64_t Naming = 0;
    for (auto [Bit, Bound] : enumerate(RowBounds))
      Naming |= uint64_t(is_contained(Bound.Titles, Field.Name)) << Bit;
    bool Always = Said.isLowerBound(Name, Field.Name);
    for (auto [Applying, Indices] : enumerate(Marked))
      if (Always || Applying & Naming)
        Indices.push_back(Index);
  }
  bool AddsField = !Options.ForPeople && namesLowerBounds(Name);
  for (std::vector<Value> &Row : Piece.Rows) {
    int64_t Applying = RowBounds.empty() ? 0 : *Row.back().getIf<int64_t>();
    Row.resize(Piece.Columns.size());
    Value::List Names;
    for (size_t Index : Marked[Applying]) {
      const Column &Field = Piece.Columns[Index];
      if (AddsField)
        Names.emplace_back(Field.Name);
      else if (Options.ForPeople && !Row[Index].isNull())
        Row[Index] = "\u2265 " + display(Row[Index], Field.In);
    }
    if (AddsField)
      Row.emplace_back(std::move(Names));
  }
  if (AddsField)
    Piece.Columns.push_back({"lower_bounds", Unit::None, /*Detail=*/true});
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
  flushLines();
  while (Sorted.next(Cells))
    printCells();
  Table Last = takePiece();
  Last.Omitted =
      Skipped +
      (Options.Top && !Options.Follows ? excess(Rows, Options.Top) : 0);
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

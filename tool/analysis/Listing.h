// The base of parsers that give one table, which users may sort and shorten.
//
// Rows stay in their own type until they are printed, so that a row that --top
// drops costs one comparison. Unsorted, they are streamed.

#ifndef TASKTRAIL_ANALYSIS_LISTING_H
#define TASKTRAIL_ANALYSIS_LISTING_H

#include "tasktrail/parser.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <algorithm>

namespace tasktrail {

struct ListingOptions {
  /// A field's name, with or without "_ns". Empty for the listing's own order.
  std::string Sort;
  bool Reverse = false;
  /// 0 is all.
  uint64_t Top = 0;
  /// The output is text, and not for scripts.
  bool ForPeople = false;
  /// The log has several files.
  bool Merged = false;
};

/// Who is shown a field. Any may be sorted by.
enum class Audience : uint8_t {
  All,
  People,
  Scripts,
  /// Scripts, and people where there are several processes.
  Merged,
};

/// Large numbers first, text in natural order, and null last even if reversed.
bool sortsBefore(const Value &A, const Value &B, bool Reverse);

/// The part of a listing that does not depend on the type of its rows.
class ListingBase : public Parser {
public:
  std::string name() const override { return Name; }
  /// Counters are fields too, so any name may turn out to be one.
  virtual bool hasCounters() const { return false; }
  virtual void addCounter(std::string_view /*Name*/) {}
  bool lacksSortField() const { return !Options.Sort.empty() && !SortColumn; }
  /// Fails if there is no field of the name to sort by.
  llvm::Error checkSort() const;
  /// Those left out by --top included.
  uint64_t rows() const { return Rows; }

protected:
  ListingBase(std::string Name, ListingOptions Options)
      : Name(std::move(Name)), Options(std::move(Options)) {}
  void addColumn(Column Added, Audience For);
  bool hasColumn(llvm::StringRef Wanted) const;
  Table emptyTable() const;

  std::string Name;
  ListingOptions Options;
  std::vector<Column> Columns;
  /// Indices of Columns.
  std::vector<size_t> Shown;
  std::optional<size_t> SortColumn;
  uint64_t Rows = 0;
};

/// A Row is copied, so it may refer only to what lasts as long as the parser.
template <class Row> class Listing : public ListingBase {
public:
  void start(ParserContext &Given) final {
    Context = &Given;
    subscribe(Given);
  }

  std::vector<Output> finish() final {
    complete();
    std::sort(Ranking.begin(), Ranking.end(), byRank());
    for (const Ranked &Each : Ranking)
      print(Each.Item);
    Table Last = takePiece();
    Last.Omitted = Options.Top ? Rows - std::min(Rows, Options.Top) : 0;
    Last.Omitted += Skipped;
    return {std::move(Last)};
  }

protected:
  using ListingBase::ListingBase;
  using Unit = Column::Unit;

  virtual void subscribe(ParserContext &Given) = 0;
  /// The last chance to add rows.
  virtual void complete() {}

  /// Get is a member of Row, or a function of one.
  template <class Getter>
  void field(std::string Title, Getter Get, Unit In = Unit::None,
             Audience For = Audience::All) {
    addColumn({std::move(Title), In}, For);
    Getters.push_back(
        [Get](const Row &Of) { return Value(std::invoke(Get, Of)); });
  }
  template <class Getter>
  void field(std::string Title, Getter Get, Audience For) {
    field(std::move(Title), Get, Unit::None, For);
  }

  /// For rows that are records.
  void processFields() {
    field("pid", [](const Row &Of) { return Of.Proc->Pid; }, Audience::Merged);
    field(
        "rank", [](const Row &Of) { return Of.Proc->Rank; }, Audience::Merged);
  }

  void add(const Row &Item) {
    ++Rows;
    if (SortColumn)
      rank(Item);
    else if (!Options.Top || Rows <= Options.Top)
      print(Item);
  }

  /// Fields can no longer be added.
  bool begun() const { return Rows != 0; }

  /// Rows that the listing itself leaves out.
  uint64_t Skipped = 0;

private:
  struct Ranked {
    Value Key;
    uint64_t Arrival;
    Row Item;
  };

  auto byRank() const {
    return [Reverse = Options.Reverse](const Ranked &A, const Ranked &B) {
      return sortsBefore(A.Key, B.Key, Reverse) ||
             (A.Arrival < B.Arrival && !sortsBefore(B.Key, A.Key, Reverse));
    };
  }

  /// Under --top, Ranking is a heap with its worst row in front.
  void rank(const Row &Item) {
    Value Key = Getters[SortColumn.value_or(0)](Item);
    if (Options.Top && Ranking.size() == Options.Top) {
      if (!sortsBefore(Key, Ranking.front().Key, Options.Reverse))
        return;
      std::pop_heap(Ranking.begin(), Ranking.end(), byRank());
      Ranking.pop_back();
    }
    Ranking.push_back({std::move(Key), Rows, Item});
    if (Options.Top)
      std::push_heap(Ranking.begin(), Ranking.end(), byRank());
  }

  void print(const Row &Item) {
    constexpr size_t RowsPerPiece = 1024;
    std::vector<Value> &Cells = Pending.emplace_back();
    Cells.reserve(Shown.size());
    for (size_t Index : Shown)
      Cells.push_back(Getters[Index](Item));
    if (Pending.size() == RowsPerPiece)
      Context->emit(takePiece());
  }

  Table takePiece() {
    Table Piece = emptyTable();
    Piece.Rows.swap(Pending);
    return Piece;
  }

  ParserContext *Context = nullptr;
  std::vector<std::function<Value(const Row &)>> Getters;
  std::vector<Ranked> Ranking;
  std::vector<std::vector<Value>> Pending;
};

} // namespace tasktrail

#endif

// The base of parsers that give one table, which users may sort and shorten.
//
// A row becomes cells only if it may be printed, so one that --top drops costs
// one comparison. Unsorted rows are streamed, and as JSON lines they need no
// cells at all. Sorted ones spill to a file.

#ifndef TASKTRAIL_ANALYSIS_LISTING_H
#define TASKTRAIL_ANALYSIS_LISTING_H

#include "analysis/Analysis.h"
#include "analysis/Caveats.h"
#include "analysis/Json.h"
#include "analysis/Overwrite.h"
#include "analysis/SortedRows.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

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
  /// The log is followed as it grows, so rows are printed as they come.
  bool Follows = false;
  /// If set, it is shown each piece but the last, in place of the context. The
  /// listing then keeps the rows' memory for the next piece.
  std::function<void(const Output &)> Borrow;
  /// If set, the listing may give it rows as JSON lines, and then leaves those
  /// out of its tables.
  std::function<void(std::string_view)> PrintJsonLines;
};

/// Who is shown a field. Any may be sorted by.
enum class Audience : uint8_t {
  All,
  People,
  Scripts,
  /// Scripts, and people where there are several processes.
  Merged,
};

/// The part of a listing that does not depend on the type of its rows.
class ListingBase : public Analysis {
public:
  std::string name() const override { return Name; }
  void start(ParserContext &Given) final;
  std::vector<Output> finish() final;

  /// Counters are fields too, so any name may turn out to be one.
  virtual bool hasCounters() const { return false; }
  virtual void addCounter(std::string_view /*Name*/) {}
  bool lacksSortField() const { return !Options.Sort.empty() && !SortColumn; }
  /// Fails if there is no field of the name to sort by.
  llvm::Error checkSort() const;
  /// Those left out by --top included.
  uint64_t rows() const { return Rows; }

protected:
  using Unit = Column::Unit;
  /// Reads one field of a row of the derived class's type.
  struct Getter {
    virtual ~Getter() = default;
    virtual void fill(const void *Item, Value &Cell) const = 0;
    /// Writes Key, and then what the cell would hold.
    virtual void write(const void *Item, JsonWriter &Line) const = 0;
    JsonFragment Key;
  };

  /// Fields that are lower bounds in some rows only.
  struct RowBound {
    std::vector<std::string_view> Titles;
    std::function<bool(const void *Item)> Applies;
  };

  ListingBase(std::string Name, ListingOptions Given)
      : Name(std::move(Name)), Options(std::move(Given)),
        Sorted(Options.Reverse, Options.Top) {}

  virtual void subscribe(ParserContext &Given) = 0;
  /// The last chance to add rows.
  virtual void complete() {}

  void addColumn(Column Added, Audience For, std::unique_ptr<Getter> Get);
  bool hasColumn(llvm::StringRef Wanted) const;
  void addRow(const void *Item, bool Pinned);
  /// Counts the row and returns true if --top is sure to drop it. It reads at
  /// most the field to sort by, and only a number there decides.
  bool dropsRow(const void *Item);
  /// Fields can no longer be added.
  bool begun() const { return Rows != 0; }

  std::string Name;
  ListingOptions Options;
  /// Rows that the listing itself leaves out.
  uint64_t Skipped = 0;
  /// If there are any, each row has one more cell until it is handed over, with
  /// a bit for each that applies.
  std::vector<RowBound> RowBounds;

private:
  void fillCells(const void *Item);
  void printCells();
  void printLine(const void *Item);
  void flushLines();
  Table takePiece();
  void markLowerBounds(Table &Piece) const;

  std::vector<Column> Columns;
  std::vector<std::unique_ptr<Getter>> Getters;
  /// Indices of Columns.
  std::vector<size_t> Shown;
  std::optional<size_t> SortColumn;
  uint64_t Rows = 0;
  ParserContext *Context = nullptr;
  Caveats Said;
  SortedRows Sorted;
  /// Of the row at hand.
  Value SortCell;
  std::vector<Value> Cells;
  /// The next piece is the first PendingRows of these. The rest are spare.
  std::vector<std::vector<Value>> Pending;
  size_t PendingRows = 0, PendingSize = 0;
  /// Whether unsorted rows go to Lines instead.
  bool WritesLines = false;
  JsonWriter Lines{JsonWriter::Sites::Remembered};
};

/// A Row is read only during add(), so it may point into the record at hand.
template <class Row> class Listing : public ListingBase {
protected:
  using ListingBase::ListingBase;

  /// Get is a member of Row, or a function of one.
  template <class Function>
  void field(std::string Title, Function Get, Unit In = Unit::None,
             Audience For = Audience::All) {
    addColumn({std::move(Title), In}, For,
              std::make_unique<GetterOf<Function>>(std::move(Get)));
  }
  template <class Function>
  void field(std::string Title, Function Get, Audience For) {
    field(std::move(Title), Get, Unit::None, For);
  }

  /// Marks those fields in the rows for which Applies is true.
  template <class Function>
  void lowerBounds(std::vector<std::string_view> Titles, Function Applies) {
    RowBounds.push_back({std::move(Titles), [Applies](const void *Item) {
                           return std::invoke(Applies,
                                              *static_cast<const Row *>(Item));
                         }});
  }

  /// For rows that are records.
  void processFields() {
    field("pid", [](const Row &Of) { return Of.Proc->Pid; }, Audience::Merged);
    field(
        "rank", [](const Row &Of) { return Of.Proc->Rank; }, Audience::Merged);
  }

  /// Under --sort with --top, a Pinned row comes first so that it is shown.
  void add(const Row &Item, bool Pinned = false) { addRow(&Item, Pinned); }

private:
  template <class Function> struct GetterOf final : Getter {
    explicit GetterOf(Function Get) : Get(std::move(Get)) {}
    void fill(const void *Item, Value &Cell) const override {
      overwrite(Cell, std::invoke(Get, *static_cast<const Row *>(Item)));
    }
    void write(const void *Item, JsonWriter &Line) const override {
      auto Field = std::invoke(Get, *static_cast<const Row *>(Item));
      Line.raw(Key).value(Field);
    }
    Function Get;
  };
};

} // namespace tasktrail

#endif

// Any number of rows with the same fields, sorted in bounded memory and cut
// into shards. The page gets the key at which each shard starts, so it finds a
// row, or all the rows of one job, by loading only the shards that hold them.

#ifndef TASKTRAIL_REPORT_DATA_STORE_H
#define TASKTRAIL_REPORT_DATA_STORE_H

#include "report/data/Data.h"
#include "support/Pack.h"
#include "support/Spill.h"
#include "llvm/ADT/ArrayRef.h"

namespace tasktrail::report {

/// Summarizes each scope that has too many rows for the page to load at once.
/// A scope is the rows that have their first few fields in common.
class Digest {
public:
  /// A scope with more rows is large.
  static constexpr size_t SmallScope = 20000;

  explicit Digest(unsigned ScopeFields) : ScopeFields(ScopeFields) {}
  virtual ~Digest() = default;

  /// Takes each row of the store, in order.
  void offer(std::string_view Packed, llvm::ArrayRef<Field> Fields);
  void closeScope();

protected:
  /// Gets each row of a large scope.
  virtual void add(std::string_view Packed, llvm::ArrayRef<Field> Fields) = 0;
  /// After its last. Scope is the common fields, packed.
  virtual void summarize(std::string_view Scope) = 0;

private:
  unsigned ScopeFields;
  std::string Current;
  uint64_t Rows = 0;
  /// The scope's first rows, until it proves large.
  Packer Waiting;
};

class Store {
public:
  struct Layout {
    /// The names of the fields, with spaces between them.
    std::string Fields;
    /// How many of the first fields the page looks rows up by.
    unsigned KeyFields;
    /// Rows that differ only in this many last fields become one, with sums.
    unsigned SummedFields = 0;
    /// In bytes. A report fills about twenty stores at once.
    size_t Budget = SpillBudget / 4;
  };

  Store(Data &Into, std::string Name, Layout Shape)
      : Name(std::move(Name)), Shape(std::move(Shape)), Into(Into),
        Rows(this->Shape.Budget) {}

  template <class... T> void add(const T &...Fields) {
    addPacked(Next.reset().add(Fields...));
  }
  void addPacked(std::string_view Packed) { Rows.add(Packed); }
  /// Of the rows that were added.
  uint64_t size() const { return Added ? Added : Rows.size(); }
  size_t indexOf(llvm::StringRef FieldName) const;

  /// Once, after the last row. An empty store is left out of the report.
  void write(llvm::ArrayRef<Digest *> Digests = {});

  const std::string Name;
  const Layout Shape;
  Data &Into;

private:
  RecordSorter Rows;
  uint64_t Added = 0;
  Row Next;
};

} // namespace tasktrail::report

#endif

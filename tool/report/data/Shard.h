// Encodes a few thousand rows as JSON, column by column.
//
// A column is {"runs": [...]}, with "values" too unless it holds numbers. Each
// run is the difference from the row before, or null for a null field, or
// [either of those, how many rows]. Where there are values, the sums of the
// differences are indices into them. Sorted rows repeat much, so most columns
// shrink to a few runs. A difference that a double might round is a string, and
// a column that has such a number is "wide". page/store.js is the decoder.

#ifndef TASKTRAIL_REPORT_DATA_SHARD_H
#define TASKTRAIL_REPORT_DATA_SHARD_H

#include "report/data/Data.h"
#include "llvm/ADT/ArrayRef.h"

namespace tasktrail::report {

class Shard {
public:
  explicit Shard(const Data &Texts) : Texts(Texts) {}

  /// A column must hold numbers in all rows or in none, but for nulls.
  void add(llvm::ArrayRef<Field> Fields);
  size_t rows() const { return Rows; }
  bool isFull() const;
  /// Leaves the shard empty.
  std::string takeJson();

private:
  struct Column {
    std::string Runs, Values;
    llvm::StringMap<int64_t> Indices;
    /// The value last looked up.
    const llvm::StringMapEntry<int64_t> *Recent = nullptr;
    int64_t Previous = 0;
    /// Of the run that is not yet written.
    std::optional<int64_t> Difference;
    size_t Repeats = 0;
    bool IsWide = false;

    void add(std::optional<int64_t> Number);
    void endRun();
  };
  int64_t indexOf(const Field &Given, Column &In);

  const Data &Texts;
  std::vector<Column> Columns;
  size_t Rows = 0, ValueBytes = 0;
};

} // namespace tasktrail::report

#endif

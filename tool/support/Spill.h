// Containers that stay within a memory budget, and put the rest in a temporary
// file. Below the budget they touch no file. All may throw TempFileError.
//
// The sorters are external merge sorts: each full buffer is sorted and written
// as a run, and the runs are merged as they are read back.

#ifndef TASKTRAIL_SUPPORT_SPILL_H
#define TASKTRAIL_SUPPORT_SPILL_H

#include "support/TempFile.h"
#include <algorithm>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace tasktrail {

/// In bytes. A command may fill about ten containers of this size at once.
constexpr size_t SpillBudget = size_t(12) << 20;

/// Bytes that are read and written at any offset, through a cache of pages.
class SpillBuffer {
public:
  explicit SpillBuffer(size_t Budget = SpillBudget)
      : Slots(std::max<size_t>(1, Budget / PageSize)) {}

  uint64_t size() const { return End; }
  /// Writing past the end leaves zeros in between.
  void write(uint64_t Offset, const void *From, size_t Size);
  void read(uint64_t Offset, void *Into, size_t Size);

  /// Keeps the memory, for what is written next.
  void clear();

  /// Appends a text with its length. Returns the offset to give to text().
  uint64_t addText(std::string_view Text);
  /// Reads a text into Into. Returns the offset of the one that follows it.
  uint64_t text(uint64_t Offset, std::string &Into);

private:
  static constexpr size_t PageSize = 4096;
  struct Page {
    uint64_t Number = 0;
    bool Dirty = false;
    std::vector<char> Bytes;
  };
  Page &page(uint64_t Number) {
    return Latest && Latest->Number == Number ? *Latest : turnTo(Number);
  }
  Page &turnTo(uint64_t Number);

  size_t Slots;
  /// Page N can only be at index N % Slots.
  std::vector<Page> Cache;
  Page *Latest = nullptr;
  TempFile File;
  uint64_t End = 0;
};

/// An array of trivially copyable items.
template <class T> class SpillVector {
  static_assert(std::is_trivially_copyable_v<T>);

public:
  explicit SpillVector(size_t Budget = SpillBudget) : Bytes(Budget) {}

  uint64_t size() const { return Bytes.size() / sizeof(T); }
  void add(const T &Item) { set(size(), Item); }
  /// Grows the array if need be. Items that were never set are all zeros.
  void set(uint64_t Index, const T &Item) {
    Bytes.write(Index * sizeof(T), &Item, sizeof(T));
  }
  T get(uint64_t Index) {
    T Item;
    Bytes.read(Index * sizeof(T), &Item, sizeof(T));
    return Item;
  }

  /// The first index whose item is not IsBefore, as std::partition_point.
  template <class Predicate> uint64_t partitionPoint(Predicate IsBefore) {
    uint64_t Low = 0;
    for (uint64_t High = size(); Low != High;) {
      uint64_t Middle = Low + (High - Low) / 2;
      if (IsBefore(get(Middle)))
        Low = Middle + 1;
      else
        High = Middle;
    }
    return Low;
  }

private:
  SpillBuffer Bytes;
};

/// The sorted runs of one sorter, one after another in a file.
class SortedRuns {
public:
  void write(const void *From, size_t Size);
  void endRun();
  size_t count() const { return Runs.size(); }

  bool atEnd(size_t Index) const { return Runs[Index].Next == Runs[Index].End; }
  /// The next bytes of a run, which last until more are taken from it. The
  /// buffers of all runs share Budget.
  const char *take(size_t Index, size_t Size, size_t Budget);

private:
  struct Run {
    /// Offsets in the file.
    uint64_t Next = 0, End = 0, BufferStart = 0;
    std::vector<char> Buffer;
  };
  void flush();

  TempFile File;
  std::vector<Run> Runs;
  std::string Unwritten;
  uint64_t Written = 0;
};

/// Merges sorted runs. Of equal items, that of the earlier run comes first.
template <class T> class RunMerge {
public:
  /// Null after the last. The item lasts until the next call. Load gives the
  /// next item of a run, and no run may be empty.
  template <class Loader, class Less>
  const T *next(const SortedRuns &Runs, Loader Load, Less Before) {
    auto Precedes = [&](const Head &A, const Head &B) {
      return A.Run < B.Run ? !Before(B.Item, A.Item) : Before(A.Item, B.Item);
    };
    if (!std::exchange(Started, true)) {
      for (size_t Run = 0; Run != Runs.count(); ++Run)
        Heads.push_back({Load(Run), Run});
      std::sort(Heads.begin(), Heads.end(), Precedes);
    } else if (!Heads.empty()) {
      Head &Given = Heads.front();
      if (Runs.atEnd(Given.Run)) {
        Given = Heads.back();
        Heads.pop_back();
      } else {
        Given.Item = Load(Given.Run);
      }
      sinkFront(Precedes);
    }
    return Heads.empty() ? nullptr : &Heads.front().Item;
  }

private:
  struct Head {
    T Item;
    size_t Run;
  };

  /// Restores the heap after its front has changed.
  template <class Less> void sinkFront(Less Before) {
    for (size_t At = 0, Child = 1; Child < Heads.size(); Child = 2 * At + 1) {
      Child +=
          Child + 1 < Heads.size() && Before(Heads[Child + 1], Heads[Child]);
      if (!Before(Heads[Child], Heads[At]))
        return;
      std::swap(Heads[At], Heads[Child]);
      At = Child;
    }
  }

  /// A heap, with the least in front.
  std::vector<Head> Heads;
  bool Started = false;
};

/// Sorts trivially copyable items: add them all, then call next() until it
/// gives null. Equal items come in no particular order.
template <class T, class Less = std::less<T>> class Sorter {
  static_assert(std::is_trivially_copyable_v<T>);

public:
  explicit Sorter(size_t Budget = SpillBudget, Less Before = Less())
      : Budget(Budget), Before(std::move(Before)) {}

  void add(const T &Item) {
    if (Items.size() == Items.capacity())
      makeRoom();
    Items.push_back(Item);
    ++Count;
  }
  uint64_t size() const { return Count; }

  /// The item lasts until the next call.
  const T *next() {
    if (!std::exchange(Reading, true))
      startReading();
    if (Runs.count())
      return Merge.next(
          Runs, [this](size_t Run) { return load(Run); }, std::ref(Before));
    return Taken == Items.size() ? nullptr : &Items[Taken++];
  }

private:
  void sortItems() {
    if (!std::is_sorted(Items.begin(), Items.end(), Before))
      std::sort(Items.begin(), Items.end(), Before);
  }

  void writeRun() {
    sortItems();
    Runs.write(Items.data(), Items.size() * sizeof(T));
    Runs.endRun();
    Items.clear();
  }

  /// Grows in two steps, since doubling would need half as much again to copy.
  void makeRoom() {
    size_t Most = Budget / sizeof(T) + 1;
    if (Items.size() >= Most)
      writeRun();
    else
      Items.reserve(Items.empty() ? std::min<size_t>(Most, 256) : Most);
  }

  T load(size_t Run) {
    T Item;
    std::memcpy(&Item, Runs.take(Run, sizeof(T), Budget), sizeof(T));
    return Item;
  }

  void startReading() {
    if (!Runs.count())
      return sortItems();
    writeRun();
    Items = std::vector<T>();
  }

  size_t Budget;
  Less Before;
  std::vector<T> Items;
  SortedRuns Runs;
  RunMerge<T> Merge;
  uint64_t Count = 0;
  size_t Taken = 0;
  bool Reading = false;
};

/// Sorts records of any length by the bytes of their keys, which Packer can
/// make. Those with equal keys stay in the order in which they were added.
class RecordSorter {
public:
  struct Record {
    std::string_view Key, Value;
  };
  explicit RecordSorter(size_t Budget = SpillBudget) : Budget(Budget) {}

  void add(std::string_view Key, std::string_view Value = {});
  uint64_t size() const { return Count; }
  /// Null after the last. The record lasts until the next call.
  const Record *next();

private:
  struct Sizes {
    uint32_t Key, Value;
  };
  struct Entry {
    /// Eight bytes of the key, which settle most comparisons.
    uint64_t Prefix;
    size_t Offset;
    Sizes Size;
  };
  Record recordOf(const Entry &At) const;
  void sortEntries();
  void writeRun();
  Record load(size_t Run);
  void startReading();

  size_t Budget;
  std::string Bytes;
  std::vector<Entry> Entries;
  SortedRuns Runs;
  RunMerge<Record> Merge;
  Record Current;
  uint64_t Count = 0;
  size_t Taken = 0;
  bool Reading = false;
};

} // namespace tasktrail

#endif

// Tables by task or job number, whose memory is bounded.
//
// A log's numbers are dense, and its records mostly concern recent ones. So
// entries are kept in pages of neighbours, and the pages that have been in
// memory longest move to a temporary file. Most logs never need that file.

#ifndef TASKTRAIL_READER_NATIVE_PAGED_H
#define TASKTRAIL_READER_NATIVE_PAGED_H

#include "support/TempFile.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <memory>
#include <vector>

namespace tasktrail::native {

/// An Entry for every number, which starts as Entry().
template <class Entry, unsigned PerPage> class PagedTable {
  static_assert(std::is_trivially_copyable_v<Entry>);

public:
  explicit PagedTable(size_t Budget) : MostPages(Budget / sizeof(Page) + 1) {}

  /// The reference lasts until another page is asked for.
  Entry &operator[](uint64_t Number) {
    if (LLVM_UNLIKELY(!isCurrent(Number / PerPage)))
      turnTo(Number / PerPage);
    Current->Changed = true;
    return Current->Entries[Number % PerPage];
  }
  /// Null if nothing on the number's page was ever set.
  const Entry *find(uint64_t Number) {
    if (LLVM_UNLIKELY(!isCurrent(Number / PerPage))) {
      if (!Places.contains(Number / PerPage))
        return nullptr;
      turnTo(Number / PerPage);
    }
    return &Current->Entries[Number % PerPage];
  }

  /// Whether the page is the one that was asked for last.
  bool isCurrent(uint64_t Number) const {
    return Current && Current->Number == Number;
  }
  bool hasPage(uint64_t Number) const {
    return isCurrent(Number) || Places.contains(Number);
  }
  /// For prefetching: the page's entries, or null.
  const Entry *pageInMemory(uint64_t Number) const {
    uint32_t Index = Places.lookup(Number).InMemory;
    return Index ? Pages[Index - 1]->Entries : nullptr;
  }
  /// In rising order.
  std::vector<uint64_t> pages() const {
    std::vector<uint64_t> Numbers;
    append_range(Numbers, make_first_range(Places));
    llvm::sort(Numbers);
    return Numbers;
  }
  void dropPage(uint64_t Number) {
    auto Found = Places.find(Number);
    if (Found->second.InMemory)
      Unused.push_back(Found->second.InMemory - 1);
    Places.erase(Found);
    Current = nullptr;
  }
  /// Keeps the memory, for the pages that follow.
  void clear() {
    for (uint64_t Number : pages())
      dropPage(Number);
    PagesInFile = 0;
  }

private:
  struct Page {
    uint64_t Number = 0;
    /// Since it was last in the file.
    bool Changed = true;
    Entry Entries[PerPage];
  };
  /// Each is an index plus one, or 0.
  struct Place {
    uint32_t InMemory = 0, InFile = 0;
  };
  static uint64_t offsetOf(Place Of) { return (Of.InFile - 1) * sizeof(Page); }

  uint32_t makeRoom() {
    if (!Unused.empty()) {
      uint32_t Index = Unused.back();
      Unused.pop_back();
      return Index;
    }
    if (Pages.size() != MostPages) {
      Pages.push_back(std::make_unique<Page>());
      return Pages.size() - 1;
    }
    uint32_t Index = Evictions++ % MostPages;
    Page &Old = *Pages[Index];
    Place &Of = Places[Old.Number];
    Of = {0, Of.InFile ? Of.InFile : ++PagesInFile};
    if (std::exchange(Old.Changed, false))
      File.write(offsetOf(Of), &Old, sizeof(Page));
    return Index;
  }

  LLVM_ATTRIBUTE_NOINLINE void turnTo(uint64_t Number) {
    Place Of = Places.lookup(Number);
    if (!Of.InMemory) {
      Of.InMemory = makeRoom() + 1;
      Page &Fresh = *Pages[Of.InMemory - 1];
      if (Of.InFile)
        File.read(offsetOf(Of), &Fresh, sizeof(Page));
      else
        (new (&Fresh) Page)->Number = Number;
      Places[Number] = Of;
    }
    Current = Pages[Of.InMemory - 1].get();
  }

  Page *Current = nullptr;
  size_t MostPages;
  std::vector<std::unique_ptr<Page>> Pages;
  std::vector<uint32_t> Unused;
  llvm::DenseMap<uint64_t, Place> Places;
  uint64_t Evictions = 0;
  uint32_t PagesInFile = 0;
  TempFile File;
};

/// A list of any length for every page, which is added to and then read once.
template <class Item> class PagedLists {
  static_assert(std::is_trivially_copyable_v<Item>);

public:
  explicit PagedLists(size_t Budget) : MostItems(Budget / sizeof(Item) + 1) {}

  LLVM_ATTRIBUTE_ALWAYS_INLINE void add(uint64_t Page, Item Added) {
    if (LLVM_UNLIKELY(!Latest || LatestPage != Page))
      turnTo(Page);
    Latest->Fresh.push_back(Added);
    ++Latest->Size;
    if (++FreshItems == MostItems)
      spill();
  }

  uint64_t size(uint64_t Page) const {
    auto Found = Lists.find(Page);
    return Found == Lists.end() ? 0 : Found->second.Size;
  }

  /// Gives the items in the order in which they were added, and forgets them.
  template <class Visitor> void take(uint64_t Page, Visitor Visit) {
    List Taken = remove(Page);
    visitSpilled(Taken.Spilled, Visit);
    llvm::for_each(Taken.Fresh, Visit);
  }
  /// The same, for a list that is known to fit in memory.
  std::vector<Item> take(uint64_t Page) {
    List Taken = remove(Page);
    std::vector<Item> Earlier;
    visitSpilled(Taken.Spilled,
                 [&](const Item &Each) { Earlier.push_back(Each); });
    Taken.Fresh.insert(Taken.Fresh.begin(), Earlier.begin(), Earlier.end());
    return std::move(Taken.Fresh);
  }

private:
  /// At Offset stand the list's previous Run, and then Count items.
  struct Run {
    uint64_t Offset = 0, Count = 0;
  };
  struct List {
    std::vector<Item> Fresh;
    Run Spilled;
    uint64_t Size = 0;
  };

  LLVM_ATTRIBUTE_NOINLINE void turnTo(uint64_t Page) {
    Latest = &Lists[LatestPage = Page];
  }

  List remove(uint64_t Page) {
    auto Found = Lists.find(Page);
    if (Found == Lists.end())
      return {};
    List Taken = std::move(Found->second);
    Lists.erase(Found);
    Latest = nullptr;
    FreshItems -= Taken.Fresh.size();
    return Taken;
  }

  template <class Visitor> void visitSpilled(Run Last, Visitor Visit) {
    std::vector<Run> Runs;
    for (Run Next = Last; Next.Count;) {
      Runs.push_back(Next);
      File.read(Next.Offset, &Next, sizeof(Next));
    }
    std::vector<Item> Items;
    for (const Run &Each : llvm::reverse(Runs)) {
      Items.resize(Each.Count);
      File.read(Each.Offset + sizeof(Run), Items.data(),
                Each.Count * sizeof(Item));
      llvm::for_each(Items, Visit);
    }
  }

  LLVM_ATTRIBUTE_NOINLINE void spill() {
    for (auto &[Page, Each] : Lists) {
      std::vector<Item> Items = std::exchange(Each.Fresh, {});
      if (Items.empty())
        continue;
      File.write(End, &Each.Spilled, sizeof(Run));
      File.write(End + sizeof(Run), Items.data(), Items.size() * sizeof(Item));
      Each.Spilled = {End, Items.size()};
      End += sizeof(Run) + Items.size() * sizeof(Item);
    }
    FreshItems = 0;
  }

  size_t MostItems, FreshItems = 0;
  llvm::DenseMap<uint64_t, List> Lists;
  /// The list that was last added to, or null.
  List *Latest = nullptr;
  uint64_t LatestPage = 0;
  TempFile File;
  uint64_t End = 0;
};

} // namespace tasktrail::native

#endif

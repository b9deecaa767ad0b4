// A set of tasks, at about a bit for each task of the log.

#ifndef TASKTRAIL_READER_IDSET_H
#define TASKTRAIL_READER_IDSET_H

#include "tasktrail/records.h"
#include "llvm/ADT/DenseMap.h"
#include <bitset>
#include <deque>

namespace tasktrail {

class IdSet {
public:
  /// Returns whether the id is new.
  bool insert(records::Id Added) {
    auto [Entry, IsNew] = Index.try_emplace(pageOf(Added), Pages.size());
    if (IsNew)
      Pages.emplace_back();
    auto Bit = Pages[Entry->second][Added.Number % PageSize];
    return !Bit && (Bit = true);
  }

  bool contains(records::Id Wanted) const {
    auto Entry = Index.find(pageOf(Wanted));
    return Entry != Index.end() &&
           Pages[Entry->second][Wanted.Number % PageSize];
  }

private:
  static constexpr size_t PageSize = 1024;
  using PageKey = std::pair<uint32_t, uint64_t>;
  static PageKey pageOf(records::Id Of) {
    return {Of.Process, Of.Number / PageSize};
  }

  llvm::DenseMap<PageKey, size_t> Index;
  std::deque<std::bitset<PageSize>> Pages;
};

} // namespace tasktrail

#endif

// Sums by key, however many keys there are.
//
// Sums are kept in a hash table. When that passes its budget it is emptied into
// a sorter, and the parts of each key's sum are added up again at the end.

#ifndef TASKTRAIL_SUPPORT_KEYEDSUMS_H
#define TASKTRAIL_SUPPORT_KEYEDSUMS_H

#include "support/Pack.h"
#include "support/Spill.h"
#include "llvm/ADT/StringMap.h"

namespace tasktrail {

/// Sum is trivially copyable, and `Earlier += Later` adds up two parts of one.
template <class Sum> class KeyedSums {
public:
  explicit KeyedSums(size_t Budget = SpillBudget)
      : Budget(Budget), Parts(Budget) {}

  /// The latest part of the key's sum. It lasts until the next call.
  Sum &operator[](std::string_view Key) {
    constexpr size_t TableOverhead = 56;
    if (Used > Budget)
      flush();
    auto [Entry, IsNew] = Recent.try_emplace(Key);
    Used += IsNew ? Key.size() + sizeof(Sum) + TableOverhead : 0;
    return Entry->second;
  }

  /// Calls Take(Key, Sum) in the order of the keys' bytes, and forgets them.
  template <class Taker> void takeAll(Taker Take) {
    flush();
    for (const RecordSorter::Record *Next = Parts.next(); Next;) {
      std::string Key(Next->Key);
      Sum Whole = Unpacker(Next->Value).raw<Sum>();
      while ((Next = Parts.next()) && Next->Key == Key)
        Whole += Unpacker(Next->Value).raw<Sum>();
      Take(std::string_view(Key), Whole);
    }
    Parts = RecordSorter(Budget);
  }

private:
  void flush() {
    Packer Bytes;
    for (const auto &Entry : Recent)
      Parts.add(Entry.first(), Bytes.clear().raw(Entry.second));
    Recent.clear();
    Used = 0;
  }

  size_t Budget, Used = 0;
  llvm::StringMap<Sum> Recent;
  RecordSorter Parts;
};

} // namespace tasktrail

#endif

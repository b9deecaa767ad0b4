// Looks compiles up by their ends.

#include "analysis/path/Span.h"
#include "support/Excess.h"

using namespace tasktrail;

std::optional<CompileIndex::Entry> CompileIndex::nearest(uint64_t TimeNs,
                                                         const Span &Of) {
  constexpr uint64_t Neighbours = 16;
  while (Sorted.size() != Unsorted.size())
    Sorted.add(*Unsorted.next());
  uint64_t Middle = Sorted.partitionPoint([&](const Entry &Each) {
    return std::tie(Each.Process, Each.EndNs) < std::tie(Of.Process, TimeNs);
  });
  std::optional<Entry> Best;
  for (uint64_t Index = excess(Middle, Neighbours),
                End = std::min(Sorted.size(), Middle + Neighbours);
       Index != End; ++Index) {
    Entry Each = Sorted.get(Index);
    if (Each.Process == Of.Process && Each.Thread != Of.Thread &&
        Each.BeginNs < TimeNs &&
        (!Best ||
         distanceNs(Each.EndNs, TimeNs) < distanceNs(Best->EndNs, TimeNs)))
      Best = Each;
  }
  return Best;
}

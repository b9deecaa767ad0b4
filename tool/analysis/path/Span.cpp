// Looks compiles up by their ends.

#include "analysis/path/Span.h"

using namespace tasktrail;

std::optional<CompileIndex::Entry> CompileIndex::nearest(uint64_t TimeNs,
                                                         uint32_t Thread) {
  constexpr uint64_t Neighbours = 16;
  while (Sorted.size() != Unsorted.size())
    Sorted.add(*Unsorted.next());
  uint64_t Middle = Sorted.partitionPoint(
      [&](const Entry &Each) { return Each.EndNs < TimeNs; });
  std::optional<Entry> Best;
  for (uint64_t Index = Middle - std::min(Middle, Neighbours),
                End = std::min(Sorted.size(), Middle + Neighbours);
       Index != End; ++Index) {
    Entry Each = Sorted.get(Index);
    if (Each.Thread != Thread && Each.BeginNs < TimeNs &&
        (!Best ||
         distanceNs(Each.EndNs, TimeNs) < distanceNs(Best->EndNs, TimeNs)))
      Best = Each;
  }
  return Best;
}

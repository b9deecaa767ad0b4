// Merges what two files showed.

#include "scan/Library.h"

namespace tasktrail::scan {

static void mergeFunction(Function &Into, Function &From) {
  if (Into.Place.empty())
    Into.Place = From.Place;
  if (!Into.Inserts)
    Into.Inserts = From.Inserts;
  if (Into.Erases.empty())
    Into.Erases = From.Erases;
  Into.IsOwn |= From.IsOwn;
  Into.IsPublic |= From.IsPublic;
  Into.Covered.merge(From.Covered);
  Into.Calls.merge(From.Calls);
  Into.Work.merge(From.Work);
  Into.Keys.merge(From.Keys);
  Into.Appends.merge(From.Appends);
  Into.Forwards.merge(From.Forwards);
  Into.Guesses.merge(From.Guesses);
}

void Library::merge(Library Other) {
  Drained.merge(Other.Drained);
  // merge() moves only the new entries, so those left in Other are in both.
  Functions.merge(Other.Functions);
  for (auto &[Name, Known] : Other.Functions)
    mergeFunction(Functions[Name], Known);
}

} // namespace tasktrail::scan

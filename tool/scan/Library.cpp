// Merges what two files showed.

#include "scan/Library.h"

namespace tasktrail::scan {

static void mergeFunction(Function &Into, Function &From) {
  if (Into.Place.empty())
    Into.Place = From.Place;
  if (!Into.Inserts)
    Into.Inserts = From.Inserts;
  if (!Into.Erases)
    Into.Erases = From.Erases;
  if (!Into.Loops)
    Into.Loops = From.Loops;
  if (!Into.MayLoop)
    Into.MayLoop = From.MayLoop;
  if (Into.Dispatches.empty())
    Into.Dispatches = From.Dispatches;
  Into.IsDefined |= From.IsDefined;
  Into.IsMethod |= From.IsMethod;
  Into.HasOpenLoop |= From.HasOpenLoop;
  Into.TakesMore |= From.TakesMore;
  Into.GivenTables.merge(From.GivenTables);
  Into.Callees.merge(From.Callees);
  Into.Overrides.merge(From.Overrides);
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

static void mergeStore(Store &Into, Store &From) {
  if (Into.Place.empty()) {
    Into.Form = From.Form;
    Into.Place = From.Place;
  }
  Into.IsCovered |= From.IsCovered;
  Into.Sites.merge(From.Sites);
  Into.Users.merge(From.Users);
  Into.Keys.merge(From.Keys);
}

void Library::merge(Library Other) {
  HasJobs |= Other.HasJobs;
  Accessors.merge(Other.Accessors);
  RegistryNames.merge(Other.RegistryNames);
  for (auto &[Name, Known] : Other.Stores)
    mergeStore(Stores[Name], Known);
  Drained.merge(Other.Drained);
  // merge() moves only the new entries, so those left in Other are in both.
  Functions.merge(Other.Functions);
  for (auto &[Name, Known] : Other.Functions)
    mergeFunction(Functions[Name], Known);
}

} // namespace tasktrail::scan

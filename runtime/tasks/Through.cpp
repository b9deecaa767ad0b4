// A helper for adds never stands for a spawn of the same rule, nor the reverse.
// A preset's helper stands for the spawns inside any preset's library, as the
// standard's parallel algorithms do for oneTBB's. Both are SiteForwarding.

#include "tasks/Through.h"
#include "tasks/Slices.h"
#include "unwind/Stacks.h"

namespace tasktrail::rt {

static bool isAboutSpawns(const Site &Origin) {
  return Origin.Kind == SiteKind::Spawn ||
         Origin.Kind == SiteKind::SpawnThrough;
}

static bool standsFor(const Site &Helper, const Site &Inner) {
  return isAboutSpawns(Helper) == isAboutSpawns(Inner) &&
         (Helper.Family == Inner.Family ||
          (isAboutSpawns(Inner) &&
           Helper.Flags & Inner.Flags & SiteForwarding));
}

const Scope *findThrough(Lane &L, const Site &Inner) {
  for (Scope *Open = L.Top; Open->Flags & ScopeInThrough; --Open)
    if (Open->is(ScopeKind::Through) && standsFor(*Open->Origin, Inner))
      return Open;
  return nullptr;
}

Scope *beginThrough(Lane &L, Site &Origin, const Caller &From) {
  // The outermost scope wins, so an inner one need not exist.
  if (findThrough(L, Origin))
    return nullptr;
  Scope *Open = pushInnerScope(L, ScopeKind::Through, ScopeInThrough);
  if (!Open)
    return nullptr;
  Open->Origin = &Origin;
  Open->Callers = isAboutSpawns(Origin) ? nullptr : captureStack(L.Walks, From);
  return Open;
}

} // namespace tasktrail::rt

// Implements Through.h, and the hook that opens such a scope.

#include "Through.h"
#include "Sites.h"
#include "Slices.h"

namespace tasktrail::rt {

static bool isAboutSpawns(const Site &Origin) {
  return Origin.Kind == SiteKind::Spawn ||
         Origin.Kind == SiteKind::SpawnThrough;
}

const Frame *findThrough(Lane &L, const Site &Inner) {
  for (Frame *Open = L.Top; Open->Flags & FrameInThrough; --Open)
    if (Open->is(ScopeKind::Through) && Open->Origin->Family == Inner.Family &&
        isAboutSpawns(*Open->Origin) == isAboutSpawns(Inner))
      return Open;
  return nullptr;
}

} // namespace tasktrail::rt

using namespace tasktrail::rt;

tasktrail_mark __tasktrail_through(tasktrail_site *Handle) noexcept {
  Caller From = Caller::ofThisHook();
  Hook L;
  Site *Origin = L ? resolveSite(Handle) : nullptr;
  // The outermost scope wins, so an inner one need not exist.
  if (!Origin || findThrough(*L, *Origin))
    return 0;
  Frame *Open = pushScope(*L, ScopeKind::Through, FrameInThrough);
  if (!Open)
    return 0;
  Open->Origin = Origin;
  Open->Callers = isAboutSpawns(*Origin) ? nullptr : captureStack(*L, From);
  return L->markOf(Open);
}

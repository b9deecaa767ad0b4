// The hooks that say where something is recorded as having happened.

#include "core/LaneGuard.h"
#include "tasks/Through.h"

using namespace tasktrail::rt;

tasktrail_mark __tasktrail_through(tasktrail_site *Handle) noexcept {
  Caller From = Caller::ofThisHook();
  LaneGuard L;
  Site *Origin = L ? resolveSite(Handle) : nullptr;
  return Origin ? L->markOf(beginThrough(*L, *Origin, From)) : 0;
}

tasktrail_site *__tasktrail_site_at(unsigned Kind, unsigned Flags,
                                    const char *RuleName, const char *File,
                                    unsigned Line,
                                    const char *Function) noexcept {
  LaneGuard Entered;
  if (!Entered)
    return nullptr;
  Site *Found = siteAt(static_cast<tasktrail::SiteKind>(Kind),
                       static_cast<uint16_t>(Flags), Text::ofCString(RuleName),
                       File, Line, Function);
  return Found ? &Found->Handle : nullptr;
}

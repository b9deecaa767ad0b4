// The hooks around compiles, and around waits for them.

#include "compiles/Compiles.h"
#include "core/LaneGuard.h"

using namespace tasktrail::rt;

tasktrail_mark __tasktrail_compile(tasktrail_site *Handle,
                                   tasktrail_values Values) noexcept {
  LaneGuard L;
  if (!L)
    return 0;
  const Text &Label = L->Values.take(Values).Joined;
  Site *Origin = siteToRecord(Handle);
  return Origin ? L->markOf(beginCompile(*L, *Origin, Label)) : 0;
}

tasktrail_mark __tasktrail_compile_wait(tasktrail_site *Handle) noexcept {
  LaneGuard L;
  Site *Origin = L ? siteToRecord(Handle) : nullptr;
  return Origin ? L->markOf(beginWait(*L, *Origin)) : 0;
}

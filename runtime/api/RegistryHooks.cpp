// The hooks for registries.

#include "core/LaneGuard.h"
#include "registry/Registry.h"

using namespace tasktrail::rt;

tasktrail_mark __tasktrail_add(tasktrail_site *Handle,
                               tasktrail_values Key) noexcept {
  Caller From = Caller::ofThisHook();
  LaneGuard L;
  if (!L)
    return 0;
  const ValueList &Values = L->Values.take(Key);
  Site *Origin = siteToRecord(Handle);
  return Origin ? recordAdd(*L, *Origin, Values, From) : 0;
}

TASKTRAIL_RARE void __tasktrail_remove(tasktrail_site *Handle,
                                       tasktrail_values Key) noexcept {
  Caller From = Caller::ofThisHook();
  LaneGuard L;
  if (!L)
    return;
  const ValueList &Values = L->Values.take(Key);
  if (Site *Origin = siteToRecord(Handle))
    recordRemove(*L, *Origin, Values, From);
}

TASKTRAIL_RARE void __tasktrail_reset(tasktrail_site *Handle,
                                      tasktrail_values Instance) noexcept {
  LaneGuard L;
  if (!L)
    return;
  const ValueList &Values = L->Values.take(Instance);
  if (Site *Origin = siteToRecord(Handle))
    recordReset(*L, *Origin, Values.Instance);
}

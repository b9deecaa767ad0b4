// The hooks that spawn tasks. In the steady state they take no lock, allocate
// nothing and make no system call.

#include "api/ValueHooks.h"
#include "core/LaneGuard.h"
#include "tasks/Tasks.h"

using namespace tasktrail::rt;

TASKTRAIL_RARE static tasktrail_token
spawnSlowly(tasktrail_site *Handle, uint32_t Named, uintptr_t Stack) {
  LaneGuard L(HookCall{Stack});
  return L ? spawnInStage(*L, Handle, Named) : Token();
}

/// Named is the stage that the spawn names, or 0.
[[gnu::noinline]] static tasktrail_token
spawn(tasktrail_site *Handle, uint32_t Named, uintptr_t Stack) {
  Token Task;
  if (tryQuickly([&](Lane &L) __attribute__((always_inline)) {
        return trySpawn(L, knownSite(Handle), Named, Stack, Task);
      }))
    return Task;
  return spawnSlowly(Handle, Named, Stack);
}

TASKTRAIL_RARE static tasktrail_token spawnInNewStage(tasktrail_site *Handle,
                                                      std::string_view Name,
                                                      tasktrail_values Stage,
                                                      uintptr_t Stack) {
  if (!Stage)
    Stage = listOf(Name);
  LaneGuard L(HookCall{Stack});
  return L ? spawnTask(*L, Handle, Stage) : Token();
}

/// Stage is the list that has the name, or 0. The recent stages are the lane's
/// own, so to look among them needs no gate.
[[gnu::noinline]] static tasktrail_token spawnNamed(tasktrail_site *Handle,
                                                    std::string_view Name,
                                                    tasktrail_values Stage,
                                                    uintptr_t Stack) {
  Lane *L = ThisThread.Current;
  if (TASKTRAIL_UNLIKELY(!L) || TASKTRAIL_UNLIKELY(ThisThread.Busy) ||
      TASKTRAIL_UNLIKELY(Name.empty()))
    return spawnInNewStage(Handle, Name, Stage, Stack);
  setBusy(true);
  uint32_t Named = L->Stages.tryFind(Name);
  setBusy(false);
  if (TASKTRAIL_UNLIKELY(!Named))
    return spawnInNewStage(Handle, Name, Stage, Stack);
  if (Stage)
    L->Values.pop(Stage);
  return spawn(Handle, Named, Stack);
}

tasktrail_token __tasktrail_spawn(tasktrail_site *Handle,
                                  tasktrail_values Stage) noexcept {
  uintptr_t Stack = TASKTRAIL_CALLER_STACK;
  if (TASKTRAIL_LIKELY(!Stage))
    return spawn(Handle, 0, Stack);
  Lane *L = ThisThread.Current;
  return spawnNamed(Handle, L ? L->Values.peekName(Stage) : std::string_view(),
                    Stage, Stack);
}

tasktrail_token __tasktrail_spawn_named(tasktrail_site *Handle,
                                        const char *Stage,
                                        size_t Size) noexcept {
  return spawnNamed(Handle, {Stage, Size}, 0, TASKTRAIL_CALLER_STACK);
}

TASKTRAIL_RARE tasktrail_token
__tasktrail_respawn(tasktrail_site *Handle, tasktrail_values Stage,
                    tasktrail_token Earlier) noexcept {
  LaneGuard L;
  return L ? spawnTask(*L, Handle, Stage, Earlier) : Token();
}

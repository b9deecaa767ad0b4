// The hooks for tasks that are known by an address: objects and C callbacks.

#include "base/Loss.h"
#include "core/LaneGuard.h"
#include "tasks/Callbacks.h"
#include "tasks/Objects.h"
#include "tasks/Slices.h"
#include "tasks/Tasks.h"

using namespace tasktrail::rt;

static ObjectTask requeue(ObjectTask Old, Token Task) {
  return {Old.Runs == RunCount::Never ? Task.with(Token::Requeued) : Task,
          RunCount::Never};
}

static tasktrail_mark enterObjectTask(Lane &L, Token Task) {
  return Task.stage() ? L.markOf(pushSlice(L, Task, SliceStart::Call, 0)) : 0;
}

void __tasktrail_spawn_object(tasktrail_site *Handle, tasktrail_values Stage,
                              const void *Object) noexcept {
  LaneGuard L;
  if (!L)
    return;
  Token Task = spawnTask(*L, Handle, Stage);
  // Without a task, the address must not keep an earlier object's.
  if (!Task.stage())
    forgetObject(keyOf(Object));
  else if (!changeObject(keyOf(Object), requeue, Task))
    countLoss(Loss::TooManyObjects);
}

tasktrail_mark __tasktrail_enter_object(const void *Object) noexcept {
  LaneGuard L;
  return L ? enterObjectTask(*L, runObject(keyOf(Object)).Task) : 0;
}

tasktrail_mark __tasktrail_consume_object(const void *Object) noexcept {
  LaneGuard L;
  return L ? enterObjectTask(*L, consumeObject(keyOf(Object))) : 0;
}

tasktrail_token __tasktrail_object_task(const void *Object) noexcept {
  LaneGuard Entered;
  return Entered ? findObject(keyOf(Object)).Task : Token();
}

void __tasktrail_forget_object(const void *Object) noexcept {
  if (LaneGuard Entered; Entered)
    forgetObject(keyOf(Object));
}

tasktrail_callback __tasktrail_spawn_callback(tasktrail_site *Handle,
                                              tasktrail_values Stage,
                                              void *Function, void *Data,
                                              unsigned DataIndex) noexcept {
  LaneGuard L;
  if (!L)
    return {Function, Data};
  Token Earlier;
  auto Bits = reinterpret_cast<uintptr_t>(Data);
  if (!Function || DataIndex >= MaxCallbackArguments ||
      passesUnchanged(Function, Bits, DataIndex, Earlier)) {
    L->Values.take(Stage);
    return {Function, Data};
  }
  Token Task = spawnTask(*L, Handle, Stage, Earlier);
  if (!Task.stage())
    return {Function, Data};
  return wrapCallback(Function, Bits, DataIndex, resolveSite(Handle)->Flags,
                      Task);
}

static ObjectTask shareIfDue(ObjectTask Old, Token Poster) {
  if (Old.Runs != RunCount::Never)
    return {};
  return {Old.Task.job() == Poster.job() ? Old.Task
                                         : Old.Task.with(Token::Requeued),
          RunCount::Never};
}

void __tasktrail_post_object(tasktrail_site *Handle, tasktrail_values Stage,
                             const void *Object) noexcept {
  if (LaneGuard L;
      !L || !Object || changeObject(keyOf(Object), shareIfDue, L->Top->Task))
    return;
  __tasktrail_spawn_object(Handle, Stage, Object);
}

tasktrail_mark __tasktrail_take_object(const void *Object) noexcept {
  LaneGuard L;
  return L ? L->markOf(pushPosted(*L, keyOf(Object).Address)) : 0;
}

void __tasktrail_end_take(tasktrail_mark Mark) noexcept {
  LaneGuard L;
  if (L && findScope(*L, ScopeOfCallback) == Mark)
    popTo(*L, Mark);
}

tasktrail_callback __tasktrail_stand_callback(void *Function, void *Data,
                                              unsigned DataIndex) noexcept {
  LaneGuard L;
  if (!L || DataIndex >= MaxCallbackArguments)
    return {Function, Data};
  return wrapStandingCallback(Function, keyOf(Data).Address, DataIndex);
}

// The hooks around compiles, and around waits for them.

#include "compiles/Compiles.h"
#include "compiles/Labels.h"
#include "core/LaneGuard.h"
#include <string.h>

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

tasktrail_mark __tasktrail_compile_object(tasktrail_site *Handle,
                                          tasktrail_values Values,
                                          const void *Object) noexcept {
  LaneGuard L;
  if (!L)
    return 0;
  uint64_t Options = L->Values.take(Values).Joined.hash();
  Site *Origin = siteToRecord(Handle);
  if (!Origin)
    return 0;
  uint64_t Source = labelOfObject(Object);
  LoggedText Label(mixHash(Source, Options));
  return L->markOf(beginCompile(*L, *Origin, Source ? Label.Shown : Text()));
}

void __tasktrail_label_object(const void *Object,
                              tasktrail_values Values) noexcept {
  if (LaneGuard L; L) {
    const Text &Label = L->Values.take(Values).Joined;
    labelObject(Object, Label.Size ? Label.hash() : 0);
  }
}

void __tasktrail_label_object_texts(const void *Object, unsigned Count,
                                    const char *const *Texts,
                                    const size_t *Sizes) noexcept {
  LaneGuard L;
  if (!L)
    return;
  uint64_t Hash = 0;
  for (unsigned I = 0; I != Count; ++I)
    Hash = hashMore(Hash, Texts[I],
                    Sizes && Sizes[I] ? Sizes[I] : strlen(Texts[I]));
  labelObject(Object, Hash);
}

tasktrail_mark __tasktrail_compile_wait(tasktrail_site *Handle) noexcept {
  LaneGuard L;
  Site *Origin = L ? siteToRecord(Handle) : nullptr;
  return Origin ? L->markOf(beginWait(*L, *Origin)) : 0;
}

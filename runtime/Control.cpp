// The public header's switches, and its events and artifacts.

#include "Hook.h"
#include "tasktrail/detail/header_abi.h"

namespace tasktrail::rt {

static void logPayload(Tag Kind, tasktrail_text Name, tasktrail_text Payload) {
  Hook L;
  if (!L || !Process.Logging || isPaused())
    return;
  if (Kind == Tag::Artifact)
    startRunIfHeld();
  Text Title = Text::of(Name.data, Name.size);
  Text Body = Text::of(Payload.data, Payload.size, format::MaxPayloadSize);
  if (L->reserve(RecordRoom + Title.Size + Body.Size))
    Record(L->Records, Kind)
        .time(L->now())
        .number(L->Top->Task.task())
        .number(L->Top->Task.job())
        .text(Title)
        .text(Body);
}

} // namespace tasktrail::rt

using namespace tasktrail::rt;

void __tasktrail_enable() noexcept {
  if (ThisThread.Busy)
    return;
  BusyScope Busy;
  enableProcess();
}

// __tasktrail_on stays set, so that hooks go on being called in pairs.
void __tasktrail_disable() noexcept { Process.Paused = true; }

void __tasktrail_start() noexcept {
  if (Hook Entered; Entered)
    startRun();
}

uint64_t __tasktrail_losses() noexcept {
  Hook Entered;
  if (!Entered)
    return 0;
  Lock Guard;
  countSkippedHooks();
  return totalLosses();
}

void __tasktrail_event(tasktrail_text Kind, tasktrail_text Data) noexcept {
  logPayload(Tag::Event, Kind, Data);
}

void __tasktrail_artifact(tasktrail_text Name,
                          tasktrail_text Payload) noexcept {
  logPayload(Tag::Artifact, Name, Payload);
}

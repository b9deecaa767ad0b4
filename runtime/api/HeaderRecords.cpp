// What the public header adds to the log: counts, events and artifacts.

#include "core/LaneGuard.h"
#include "tasks/Counters.h"
#include "tasktrail/detail/header_abi.h"

using namespace tasktrail::rt;

static void logPayload(Tag Kind, tasktrail_text Name, tasktrail_text Payload) {
  LaneGuard L;
  if (!L || !Process.Logging || isPaused())
    return;
  if (Kind == Tag::Artifact)
    startRunIfBuffered();
  Text Title = Text::of(Name.data, Name.size);
  Text Body =
      Text::of(Payload.data, Payload.size, tasktrail::format::MaxPayloadSize);
  if (L->reserve(RecordRoom + Title.Size + Body.Size))
    Record(L->Records, Kind)
        .time(L->now())
        .number(L->Top->Task.task())
        .number(L->Top->Task.job())
        .text(Title)
        .text(Body);
}

void __tasktrail_event(tasktrail_text Kind, tasktrail_text Data) noexcept {
  logPayload(Tag::Event, Kind, Data);
}

void __tasktrail_artifact(tasktrail_text Name,
                          tasktrail_text Payload) noexcept {
  logPayload(Tag::Artifact, Name, Payload);
}

void __tasktrail_count(tasktrail_text Counter, int64_t Amount) noexcept {
  if (LaneGuard L; L && !isPaused())
    addToCounter(*L, Text::of(Counter.data, Counter.size), Amount);
}

// What the public header adds to the log: counts, events and artifacts.

#include "core/LaneGuard.h"
#include "tasks/Counters.h"
#include "tasktrail/detail/header_abi.h"

using namespace tasktrail::rt;

template <class Record>
static void logPayload(tasktrail_text Name, tasktrail_text Payload) {
  LaneGuard L;
  if (!L || !Process.Logging || isPaused())
    return;
  if (Record::Tag == record::Artifact::Tag)
    startRunIfBuffered();
  Text Title = Text::of(Name.data, Name.size);
  Text Body =
      Text::of(Payload.data, Payload.size, tasktrail::format::MaxPayloadSize);
  Token Task = L->Top->Task;
  L->write(Record{L->now(), Task.task(), Task.job(), Title, Body});
}

void __tasktrail_event(tasktrail_text Kind, tasktrail_text Data) noexcept {
  logPayload<record::Event>(Kind, Data);
}

void __tasktrail_artifact(tasktrail_text Name,
                          tasktrail_text Payload) noexcept {
  logPayload<record::Artifact>(Name, Payload);
}

void __tasktrail_count(tasktrail_text Counter, int64_t Amount) noexcept {
  if (LaneGuard L; L && !isPaused())
    addToCounter(*L, Text::of(Counter.data, Counter.size), Amount);
}

// Implements Loss.h.

#include "Loss.h"
#include "Log.h"
#include "Message.h"
#include "Process.h"

namespace tasktrail::rt {

static uint64_t Counts[format::MaxLosses];

void countLoss(Loss Kind, uint64_t Count) {
  static constexpr char Descriptions[][104] = {
#define TASKTRAIL_DESCRIBE_LOSS(Id, Name, Meaning) Name ": " Meaning,
      TASKTRAIL_LOSSES(TASKTRAIL_DESCRIBE_LOSS)
#undef TASKTRAIL_DESCRIBE_LOSS
  };
  Lock Guard;
  auto Index = static_cast<size_t>(Kind);
  if (!Counts[Index] && !Process.Logging)
    warn("%s", Descriptions[Index]);
  Counts[Index] += Count;
  logLoss(Kind, Count);
}

uint64_t totalLosses() {
  uint64_t Total = 0;
  for (uint64_t Count : Counts)
    Total += Count;
  return Total;
}

} // namespace tasktrail::rt

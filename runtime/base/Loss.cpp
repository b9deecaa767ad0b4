// Plain counters. The log copies them into its header whenever one grows.

#include "base/Loss.h"
#include "base/Listeners.h"
#include "base/Message.h"

namespace tasktrail::rt {

uint64_t LossCounts[format::MaxLosses];
static std::atomic<uint64_t> SkippedHooks;

void countLoss(Loss Kind, uint64_t Count) {
  static constexpr char Descriptions[][104] = {
#define TASKTRAIL_DESCRIBE_LOSS(Id, Name, Meaning) Name ": " Meaning,
      TASKTRAIL_LOSSES(TASKTRAIL_DESCRIBE_LOSS)
#undef TASKTRAIL_DESCRIBE_LOSS
  };
  Lock Guard;
  auto Index = static_cast<size_t>(Kind);
  if (!LossCounts[Index] && !Process.Logging)
    warn("%s", Descriptions[Index]);
  LossCounts[Index] += Count;
  notifyListeners(Occasion::LossCounted);
}

void noteSkippedHook() { SkippedHooks.fetch_add(1, std::memory_order_relaxed); }

void countSkippedHooks() {
  if (uint64_t Count = SkippedHooks.exchange(0))
    countLoss(Loss::HooksSkipped, Count);
}

} // namespace tasktrail::rt

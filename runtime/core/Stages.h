// Stages: their names and numbers.

#ifndef TASKTRAIL_RUNTIME_CORE_STAGES_H
#define TASKTRAIL_RUNTIME_CORE_STAGES_H

#include "core/Sites.h"

namespace tasktrail::rt {

struct Stage : CatalogEntry {
  Text Name;
  /// Whether the `stages` option, if there is one, names it.
  bool Selected = false;
  /// Whether a task of it has been chosen.
  std::atomic<bool> Chosen = false;
  /// How much of task_limit is used.
  std::atomic<uint32_t> Taken = 0;

  /// False if chooseForProfiling is sure to refuse.
  bool mayChoose(bool JobSelected) const {
    const Options &Given = Process.Given;
    return Selected && (Given.Jobs.empty() || JobSelected) &&
           (!Given.TaskLimit ||
            Taken.load(std::memory_order_relaxed) < Given.TaskLimit);
  }
};

constexpr uint32_t OverflowStage = 1;
[[gnu::visibility("hidden")]] extern Stage OtherStages;
[[gnu::visibility("hidden")]] extern Stage *StagesByNumber[format::MaxStages];

/// Never 0. Past the limit, it is the number of the stage that sums the rest.
uint32_t stageNamed(const Text &Name);

/// A lane's recent stages, by the ends of their names. Comparing one name is
/// quicker than hashing it. Each set has two, so that one pair of names cannot
/// keep pushing each other out.
class RecentStages {
public:
  /// As stageNamed, and makes the stage recent. Name is not empty.
  uint32_t find(const Text &Name);

  /// The stage with this name, which is not empty, or 0 if it is not recent.
  [[gnu::always_inline]] uint32_t tryFind(std::string_view Name) const {
    TextEnds Ends = TextEnds::of(Name.data(), Name.size());
    const Entry *Recent = Sets[setOf(Ends)];
    if (TASKTRAIL_UNLIKELY(!(Recent->Ends == Ends)) &&
        !((++Recent)->Ends == Ends))
      return 0;
    for (size_t At = 8; At + 8 < Ends.Size; At += 8)
      if (loadBytes<uint64_t>(Name.data() + At) !=
          loadBytes<uint64_t>(StagesByNumber[Recent->Number]->Name.Data + At))
        return 0;
    return Recent->Number;
  }

private:
  struct Entry {
    TextEnds Ends;
    uint32_t Number = 0;
  };

  static size_t setOf(const TextEnds &Ends) {
    return (Ends.First + Ends.Last * 3) * 0x9e3779b97f4a7c15 >> 59;
  }

  Entry Sets[32][2];
};

/// The stage of tasks that have no other: the site's file and line.
[[gnu::cold]] uint32_t nameStageAfter(Site &Origin);

inline Stage &stageByNumber(uint32_t Number) {
  return Number == OverflowStage ? OtherStages : *StagesByNumber[Number];
}
/// No stage has this number or a higher one.
uint32_t stageCount();

/// Returns whether the definition is in the log.
bool logStage(Stage &Entry);

} // namespace tasktrail::rt

#endif

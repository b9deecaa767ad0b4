// A token has 12 bits for its stage, so names past the limit share one number.

#include "core/Stages.h"
#include "base/HashTable.h"
#include "base/Listeners.h"
#include "base/Loss.h"
#include <limits.h>
#include <stdio.h>
#include <utility>

namespace tasktrail::rt {

using format::MaxStages;

/// The last numbers go only to stages that the `stages` option names, so that
/// a flood of other names cannot crowd those out.
constexpr uint32_t KeptForSelected = 256;

Stage *StagesByNumber[MaxStages];
Stage OtherStages;
static HashTable<Stage> ByName;
static std::atomic<uint32_t> NextStage = OverflowStage + 1;

uint32_t stageCount() { return NextStage; }

static bool isSelected(const Text &Name) {
  std::string_view Wanted = Process.Given.Stages;
  return Wanted.empty() || selection::selectsName(Wanted, Name.view());
}

static void selectStagesAgain() {
  OtherStages.Selected = Process.Given.Stages.empty();
  for (uint32_t Number = OverflowStage + 1; Number != NextStage; ++Number)
    StagesByNumber[Number]->Selected = isSelected(StagesByNumber[Number]->Name);
}
TASKTRAIL_LISTEN(Reconfigured, selectStagesAgain);

static Stage *makeStage(const Text &Name) TASKTRAIL_NEEDS_LOCK {
  bool Selected = isSelected(Name);
  uint32_t Number = NextStage;
  if (Number >= MaxStages - (Selected ? 0 : KeptForSelected))
    return nullptr;
  auto *Made = create<Stage>();
  if (!Made)
    return nullptr;
  Made->Name = Name;
  Made->Number = Number;
  Made->Selected = Selected;
  if (!keepText(Made->Name))
    return nullptr;
  StagesByNumber[Number] = Made;
  NextStage = Number + 1;
  return Made;
}

[[gnu::cold]] static uint32_t overflow() {
  Lock Guard;
  if (!OtherStages.Number) {
    OtherStages.Number = OverflowStage;
    OtherStages.Name = Text::ofCString("(other stages)");
    OtherStages.Selected = Process.Given.Stages.empty();
  }
  // Stages show only in a log.
  if (Process.Logging)
    countLoss(Loss::TooManyStages);
  return OverflowStage;
}

uint32_t stageNamed(const Text &Name) {
  Stage *Found = ByName.intern(
      Name.hash(), [&](const Stage &Known) { return Known.Name == Name; },
      [&]() TASKTRAIL_NEEDS_LOCK { return makeStage(Name); });
  return Found ? Found->Number : overflow();
}

uint32_t RecentStages::find(const Text &Name) {
  uint32_t Number = stageNamed(Name);
  TextEnds Ends = TextEnds::of(Name.Data, Name.Size);
  auto &[Newer, Older] = Sets[setOf(Ends)];
  if (Number != Newer.Number && Number != OverflowStage && !Name.TailSize)
    Older = std::exchange(Newer, {Ends, Number});
  return Number;
}

uint32_t nameStageAfter(Site &Origin) {
  std::string_view File = Origin.File.view();
  File.remove_prefix(File.rfind('/') + 1);
  char Name[NAME_MAX + 16];
  int Size = snprintf(Name, sizeof(Name), "%.*s:%u",
                      static_cast<int>(std::min<size_t>(File.size(), NAME_MAX)),
                      File.empty() ? "" : File.data(), Origin.Line);
  uint32_t Number = stageNamed(Text::of(Name, Size));
  if (Number != OverflowStage)
    Origin.OwnStage.store(Number, std::memory_order_release);
  return Number;
}

bool logStage(Stage &Entry) {
  return define(Entry, record::Stage{Entry.Number, Entry.Name});
}

} // namespace tasktrail::rt

// Implements Stages.h.

#include "Stages.h"
#include "HashTable.h"
#include "Log.h"
#include "Message.h"
#include "Sites.h"
#include <limits.h>

namespace tasktrail::rt {

using format::MaxStages;

/// The last numbers go only to stages that the `stages` option names, so that
/// a flood of other names cannot crowd those out.
constexpr uint32_t KeptForSelected = 256;

Stage *StagesByNumber[MaxStages];
Stage OtherStages;
static HashTable<Stage> ByName;
static std::atomic<uint32_t> Count = OverflowStage + 1;
static std::atomic<bool> AnyChosen;

uint32_t stageCount() { return Count; }

static Stage *makeStage(const Text &Name) {
  std::string_view Wanted = Process.Given.Stages;
  bool Selected = Wanted.empty() || selection::selectsName(Wanted, Name.view());
  uint32_t Number = Count;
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
  Count = Number + 1;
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
      [&] { return makeStage(Name); });
  return Found ? Found->Number : overflow();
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

bool chooseForProfiling(uint32_t Number, bool JobSelected) {
  const Options &Given = Process.Given;
  Stage &Candidate = stageByNumber(Number);
  if (!Candidate.mayChoose(JobSelected))
    return false;
  if (!Given.Seconds.empty() &&
      !selection::selectsNumber(Given.Seconds, selection::ListKind::Seconds,
                                runNanoseconds()))
    return false;
  if (Given.TaskLimit) {
    uint32_t Taken = Candidate.Taken.load(std::memory_order_relaxed);
    do {
      if (Taken >= Given.TaskLimit)
        return false;
    } while (!Candidate.Taken.compare_exchange_weak(Taken, Taken + 1,
                                                    std::memory_order_relaxed));
  }
  if (!AnyChosen.load(std::memory_order_relaxed))
    AnyChosen = true;
  return true;
}

namespace {
/// A comma list for a message, which ends in "..." if it gets too long.
class ShortList {
public:
  void add(std::string_view Item) {
    if (Size >= Limit)
      return;
    int Shown = static_cast<int>(std::min(Item.size(), LongestItem));
    Size += snprintf(Chars + Size, sizeof(Chars) - Size, "%s%.*s",
                     Size ? ", " : "", Shown, Item.data());
    if (Size >= Limit)
      snprintf(Chars + Size, sizeof(Chars) - Size, ", ...");
  }
  const char *text() const { return Size ? Chars : "none"; }
  bool empty() const { return !Size; }

private:
  static constexpr size_t Limit = 400;
  static constexpr size_t LongestItem = 80;

  char Chars[Limit + LongestItem + 16];
  size_t Size = 0;
};
} // namespace

static bool selectsAnyStage(std::string_view Item) {
  for (uint32_t Number = OverflowStage + 1; Number != Count; ++Number)
    if (selection::itemSelects(Item, StagesByNumber[Number]->Name.view()))
      return true;
  return false;
}

void reportUnmatchedSelection() {
  // A forked child sees only a part of the work.
  if (!Process.Profiling || Process.LogGeneration != 1)
    return;
  ShortList Unmatched;
  std::string_view Wanted = Process.Given.Stages;
  for (std::string_view Item; !(Item = selection::takeItem(Wanted)).empty();)
    if (!selectsAnyStage(Item))
      Unmatched.add(Item);
  if (AnyChosen && Unmatched.empty())
    return;
  ShortList Existing;
  for (uint32_t Number = OverflowStage + 1; Number != Count; ++Number)
    Existing.add(StagesByNumber[Number]->Name.view());
  if (!Unmatched.empty()) {
    warn("no task matched the stage selection %s; the stages were: %s",
         Unmatched.text(), Existing.text());
    return;
  }
  ShortList Conditions;
  for (std::string_view Given :
       {Process.Given.Stages, Process.Given.Jobs, Process.Given.Seconds})
    if (!Given.empty())
      Conditions.add(Given);
  warn("no task matched the selection %s; the stages were: %s",
       Conditions.empty() ? "task_limit" : Conditions.text(), Existing.text());
}

void forgetParentStages() {
  OtherStages.Taken = 0;
  for (uint32_t Number = OverflowStage + 1; Number != Count; ++Number)
    StagesByNumber[Number]->Taken = 0;
}

} // namespace tasktrail::rt

// A forking server's work is all in its children. So each process adds what it
// has seen to memory that forks go on sharing, and the first one reports.

#include "profiling/Unmatched.h"
#include "base/Listeners.h"
#include "base/Memory.h"
#include "base/Message.h"
#include <stdio.h>
#include <sys/wait.h>

namespace tasktrail::rt {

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

  static constexpr size_t LongestItem = 80;

private:
  static constexpr size_t Limit = 400;

  char Chars[Limit + LongestItem + 16];
  size_t Size = 0;
};

/// Any process may die while it writes here, so there is no lock.
struct Sightings {
  std::atomic<bool> AnyChosen;
  /// By the place of an item in the `stages` option. Later items share the
  /// last.
  std::atomic<bool> Matched[1024];
  /// The first stages. Whoever sets a slot's hash writes its name.
  struct {
    std::atomic<uint64_t> Hash;
    char Name[ShortList::LongestItem + 1];
  } Stages[64];

  template <class Visitor> void forEachItem(Visitor Visit) {
    std::string_view Wanted = Process.Given.Stages;
    std::atomic<bool> *Flag = Matched;
    for (std::string_view Item; !(Item = selection::takeItem(Wanted)).empty();
         Flag += Flag != std::end(Matched) - 1)
      Visit(Item, *Flag);
  }

  void add(const Text &Name) {
    forEachItem([&](std::string_view Item, std::atomic<bool> &Flag) {
      if (selection::itemSelects(Item, Name.view()))
        Flag = true;
    });
    uint64_t Hash = Name.hash() | 1;
    for (auto &Slot : Stages) {
      uint64_t Held = 0;
      if (Slot.Hash.compare_exchange_strong(Held, Hash))
        copyBytes(Slot.Name, Name.Data,
                  std::min(Name.Size, ShortList::LongestItem));
      if (!Held || Held == Hash)
        return;
    }
  }
};

} // namespace

static Sightings *Seen;

static void shareSightings() {
  if (Process.Profiling && !Seen)
    Seen = static_cast<Sightings *>(mapSharedPages(sizeof(Sightings)));
}
TASKTRAIL_LISTEN(LogBegun, shareSightings);

void noteChosenStage(const Stage &Chosen) {
  if (!Seen)
    return;
  Seen->add(Chosen.Name);
  Seen->AnyChosen = true;
}

static bool hasChildren() {
  siginfo_t Unused;
  return sys(SYS_waitid, P_ALL, 0, &Unused, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static void reportUnmatchedSelection() {
  if (!Seen)
    return;
  for (uint32_t Number = OverflowStage + 1; Number != stageCount(); ++Number)
    Seen->add(StagesByNumber[Number]->Name);
  // A child that outlives this process, as a daemon does, may yet match.
  if (Process.LogGeneration != 1 || hasChildren())
    return;
  ShortList Unmatched;
  Seen->forEachItem([&](std::string_view Item, std::atomic<bool> &Matched) {
    if (!Matched)
      Unmatched.add(Item);
  });
  if (Seen->AnyChosen && Unmatched.empty())
    return;
  ShortList Existing;
  for (const auto &Slot : Seen->Stages)
    if (Slot.Hash)
      Existing.add(&Slot == std::end(Seen->Stages) - 1 ? "..." : Slot.Name);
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
TASKTRAIL_LISTEN(Exiting, reportUnmatchedSelection);

} // namespace tasktrail::rt

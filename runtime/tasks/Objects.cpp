// A key lives somewhere in a window that starts at its hash, or in one of a few
// others if that is full of tasks that have not run. Each entry has a version
// that is odd while it changes, so readers take no lock. Writers of one key are
// kept apart by a lock chosen by its hash, so a key is never in twice.

#include "tasks/Objects.h"
#include "base/Listeners.h"
#include "base/Lock.h"

namespace tasktrail::rt {

namespace {

constexpr size_t EntryCount = 1 << 18;
constexpr size_t Window = 48;
/// Full windows lie in clusters, so a wider one would help less than another.
constexpr uint32_t MaxWindows = 8;

/// An entry's state is a version, then its RunCount, then a Changing bit. Only
/// an entry that was never used has the state 0.
constexpr uint32_t Changing = 1;
constexpr uint32_t RunsMask = 3 << 1;
constexpr uint32_t NextVersion = 1 << 3;

struct alignas(32) ObjectSlot {
  std::atomic<uint32_t> State;
  std::atomic<uint32_t> Space;
  std::atomic<uintptr_t> Address;
  std::atomic<uint64_t> Words[2];
};

/// An entry as it was at one moment.
struct Sighting {
  ObjectSlot *Place = nullptr;
  uint32_t State = 0;
  Token Task;
};

} // namespace

static ObjectSlot Entries[EntryCount + Window];
/// The highest number of a window that any key has needed.
static std::atomic<uint32_t> LastWindow;
static std::atomic<uint32_t> Writers[4096];
static std::atomic<bool> AnyObject;

/// Objects will now run and die unseen, so what is at an address later may be
/// another. Entries stay, with no task, since a callback may still be due.
static void disownObjects() {
  if (!AnyObject.exchange(false))
    return;
  for (ObjectSlot &Each : Entries)
    if (uint32_t State = Each.State; State & RunsMask) {
      Each.Words[0] = Each.Words[1] = 0;
      Each.State = (State & ~RunsMask) | uint32_t(RunCount::Once) << 1;
    }
}
TASKTRAIL_LISTEN(TurnedOff, disownObjects);

static uint64_t hashOf(ObjectKey Key) {
  return mixHash(Key.Address, uint64_t(Key.Space) << 48);
}

static ObjectSlot *windowOf(ObjectKey Key, uint32_t Number) {
  uint64_t Hash = hashOf(Key);
  return &Entries[(Number ? mixHash(Hash, Number) : Hash) % EntryCount];
}

static RunCount runsIn(uint32_t State) {
  return static_cast<RunCount>((State & RunsMask) >> 1);
}

static uint32_t withRuns(uint32_t State, RunCount Runs) {
  return (State & ~RunsMask) | static_cast<uint32_t>(Runs) << 1;
}

static std::atomic<uint32_t> &writerLock(ObjectKey Key) {
  return Writers[hashOf(Key) % std::size(Writers)];
}

/// An entry that is changing is skipped, and never waited for: its writer may
/// have been preempted, or left behind by a fork.
static Sighting searchWindow(ObjectKey Key, ObjectSlot *First) {
  for (ObjectSlot *Place = First; Place != First + Window;) {
    uint32_t State = Place->State.load(std::memory_order_acquire);
    if (!State)
      break;
    if (Place->Address.load(std::memory_order_acquire) != Key.Address ||
        Place->Space.load(std::memory_order_acquire) != Key.Space ||
        State & Changing || runsIn(State) == RunCount::Absent) {
      ++Place;
      continue;
    }
    tasktrail_token Task = {{Place->Words[0].load(std::memory_order_acquire),
                             Place->Words[1].load(std::memory_order_acquire)}};
    if (Place->State.load(std::memory_order_acquire) == State)
      return {Place, State, Task};
  }
  return {};
}

static Sighting search(ObjectKey Key) {
  for (uint32_t Number = 0;; ++Number) {
    Sighting Seen = searchWindow(Key, windowOf(Key, Number));
    if (Seen.Place || Number >= LastWindow.load(std::memory_order_acquire))
      return Seen;
  }
}

/// The same, but a miss is checked under the lock, as the key's entry may have
/// been getting its next task.
static Sighting searchSurely(ObjectKey Key) {
  if (Sighting Seen = search(Key); Seen.Place)
    return Seen;
  SpinLock Guard(writerLock(Key));
  return search(Key);
}

ObjectTask findObject(ObjectKey Key) {
  Sighting Seen = searchSurely(Key);
  return {Seen.Task, runsIn(Seen.State)};
}

ObjectTask runObject(ObjectKey Key) {
  for (;;) {
    Sighting Seen = searchSurely(Key);
    RunCount Runs = runsIn(Seen.State);
    RunCount After = Runs == RunCount::Never ? RunCount::Once : RunCount::Often;
    if (!Seen.Task.stage() || Runs == RunCount::Often ||
        Seen.Place->State.compare_exchange_strong(Seen.State,
                                                  withRuns(Seen.State, After)))
      return {Seen.Task, Runs};
  }
}

Token consumeObject(ObjectKey Key) {
  for (;;) {
    Sighting Seen = searchSurely(Key);
    if (Seen.Task.is(Token::Requeued))
      return runObject(Key).Task;
    if (!Seen.Place || Seen.Place->State.compare_exchange_strong(
                           Seen.State, withRuns(Seen.State, RunCount::Absent)))
      return Seen.Task;
  }
}

static Sighting chooseInWindow(ObjectSlot *First) {
  Sighting Best;
  RunCount BestRuns = RunCount::Never;
  for (ObjectSlot *Place = First;
       Place != First + Window && BestRuns != RunCount::Absent; ++Place) {
    uint32_t State = Place->State.load(std::memory_order_relaxed);
    if (State & Changing)
      continue;
    // Among equals, the one that has been rewritten least takes its turn.
    if (runsIn(State) < BestRuns ||
        (Best.Place && runsIn(State) == BestRuns && State < Best.State)) {
      Best = {Place, State, {}};
      BestRuns = runsIn(State);
    }
  }
  return Best;
}

static Sighting chooseVictim(ObjectKey Key) {
  for (uint32_t Number = 0; Number != MaxWindows; ++Number) {
    uint32_t Last = LastWindow;
    while (Last < Number && !LastWindow.compare_exchange_weak(Last, Number))
      continue;
    if (Sighting Best = chooseInWindow(windowOf(Key, Number)); Best.Place)
      return Best;
  }
  return {};
}

bool changeObject(ObjectKey Key, ObjectChange Change, Token Task) {
  SpinLock Guard(writerLock(Key));
  Sighting Seen;
  ObjectTask New;
  do {
    Seen = search(Key);
    New = Change({Seen.Task, runsIn(Seen.State)}, Task);
    if (New.Runs == RunCount::Absent ||
        (!Seen.Place && !(Seen = chooseVictim(Key)).Place))
      return false;
  } while (!Seen.Place->State.compare_exchange_strong(Seen.State,
                                                      Seen.State | Changing));
  if (!AnyObject.load(std::memory_order_relaxed))
    AnyObject = true;
  tasktrail_token Raw = New.Task;
  Seen.Place->Address.store(Key.Address, std::memory_order_release);
  Seen.Place->Space.store(Key.Space, std::memory_order_release);
  Seen.Place->Words[0].store(Raw.words[0], std::memory_order_release);
  Seen.Place->Words[1].store(Raw.words[1], std::memory_order_release);
  Seen.Place->State.store(
      withRuns(std::max(Seen.State + NextVersion, NextVersion), New.Runs),
      std::memory_order_release);
  return true;
}

bool storeObject(ObjectKey Key, Token Task) {
  return changeObject(
      Key,
      [](ObjectTask, Token New) { return ObjectTask{New, RunCount::Never}; },
      Task);
}

void forgetObject(ObjectKey Key) {
  Sighting Seen;
  do
    Seen = searchSurely(Key);
  while (Seen.Place && !Seen.Place->State.compare_exchange_strong(
                           Seen.State, withRuns(Seen.State, RunCount::Absent)));
}

} // namespace tasktrail::rt

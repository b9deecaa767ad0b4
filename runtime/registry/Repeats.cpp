// Two kinds of change decide every state: the last of each kind that a site
// made to a key, and a key's first add since it was last removed, which wins
// under first-wins. The others go. Changes are told apart by 64-bit hashes.

#include "registry/Repeats.h"
#include "base/Memory.h"
#include "registry/Journal.h"

namespace tasktrail::rt {

namespace {

/// From a hash to a place in the journal, counted from 1. Its pages cost
/// nothing until they are touched, so it is made large enough once.
class Places {
public:
  explicit Places(size_t Most)
      : Capacity(Most + Most / 2 + 1),
        Slots(static_cast<Slot *>(mapPages(Capacity * sizeof(Slot)))) {}
  Places(const Places &) = delete;
  ~Places() { unmapPages(Slots, Capacity * sizeof(Slot)); }

  explicit operator bool() const { return Slots; }
  uint64_t &operator[](uint64_t Hash) {
    Hash |= 1;
    size_t Index = Hash % Capacity;
    while (Slots[Index].Hash && Slots[Index].Hash != Hash)
      Index = (Index + 1) % Capacity;
    Slots[Index].Hash = Hash;
    return Slots[Index].Place;
  }

private:
  struct Slot {
    uint64_t Hash, Place;
  };
  size_t Capacity;
  Slot *Slots;
};

/// What a change concerns, ever more narrowly.
struct Subjects {
  uint64_t Registry, Key, Repetition;

  explicit Subjects(const Change &Made)
      : Registry(mixHash(
            mixHash(reinterpret_cast<uintptr_t>(Made.Origin->Family), 0),
            Made.Instance)),
        Key(mixHash(Registry, Made.Key.hash())),
        Repetition(mixHash(Key, uint64_t(Made.Origin->Number) << 8 |
                                    static_cast<uint8_t>(Made.Kind))) {}
};

struct Sieve {
  Places Deciding;
  uint64_t Place = 0;
};

} // namespace

/// Counts the distinct changes among a sample, so that a program whose keys all
/// differ pays for little more than hashing them.
static bool isMostlyRepeats() TASKTRAIL_NEEDS_LOCK {
  constexpr unsigned SampleBits = 6;
  size_t Allowed = (journalLength() >> SampleBits) / 2;
  Places Sampled(Allowed + 1);
  JournalReader All;
  for (Change Next; Sampled && All.read(Next);) {
    uint64_t Hash = Subjects(Next).Repetition;
    if (!(Hash >> (64 - SampleBits)) && !Sampled[Hash]++ && !Allowed--)
      return false;
  }
  return bool(Sampled);
}

bool dropRepeats() {
  if (!isMostlyRepeats())
    return false;
  Sieve Pass{Places(3 * journalLength())};
  Places &Deciding = Pass.Deciding;
  if (!Deciding)
    return false;
  JournalReader All;
  uint64_t Place = 0;
  for (Change Next; All.read(Next);) {
    Subjects Of(Next);
    Deciding[Of.Repetition] = ++Place;
    if (Next.Kind == ChangeKind::Reset)
      Deciding[Of.Registry] = Place;
    else if (Next.Kind == ChangeKind::Remove)
      Deciding[Of.Key] = 0;
    else if (Deciding[Of.Key] <= Deciding[Of.Registry])
      Deciding[Of.Key] = Place;
  }
  rewriteJournal(
      [](const Change &Next, void *Argument) {
        auto &[Deciding, Place] = *static_cast<Sieve *>(Argument);
        Subjects Of(Next);
        return ++Place == Deciding[Of.Repetition] || Place == Deciding[Of.Key];
      },
      &Pass);
  return true;
}

} // namespace tasktrail::rt

// Replays the journal into hash tables, applying each registry's policy.

#include "registry/KeyIndex.h"
#include "base/HashSet.h"
#include "base/HashTable.h"
#include "base/Listeners.h"
#include "internal/duplicates.h"
#include "registry/Journal.h"

namespace tasktrail::rt {

namespace {

struct Entry {
  /// The previous change of this key, in any instance.
  Entry *SameKey;
  /// The previous change of this key in this instance.
  Entry *SameEntry;
  /// The entry that was made after this one, in this index or an earlier one.
  Entry *Following = nullptr;
  Site *Origin;
  uint64_t Instance;
  const char *KeyData;
  uint64_t TailHash;
  uint32_t Sequence;
  uint16_t KeySize;
  ChangeKind Kind;
  tasktrail_key_state State : 8;

  Text key() const { return {KeyData, KeySize, 0, TailHash}; }
};

/// Each table holds the latest change of what it is keyed by.
struct Index {
  HashTable<Entry> ByKey;
  /// Only of changes that have an instance.
  HashTable<Entry> ByEntry;
  HashTable<Entry> Resets;
  JournalReader Unindexed;
  Entry *Oldest = nullptr, *Newest = nullptr;

  /// Of each add's registry, instance and key.
  HashSet Fingerprints;
  JournalReader Unprinted;
};

} // namespace

static Index Indexed TASKTRAIL_GUARDED;

static uint64_t hashIn(const SiteFamily *Registry, uint64_t Value) {
  return mixHash(reinterpret_cast<uintptr_t>(Registry), Value);
}

static auto hasKey(const SiteFamily *Registry, const Text &Key) {
  return [Registry, &Key](const Entry &Other) {
    return Other.Origin->Family == Registry && Other.key() == Key;
  };
}

static auto inInstanceOf(const Entry &Sought) {
  return [&Sought](const Entry &Other) {
    return Other.Origin->Family == Sought.Origin->Family &&
           Other.Instance == Sought.Instance;
  };
}

/// Whether this is an add that no remove or reset has undone.
static bool isLive(const Entry *Made) TASKTRAIL_NEEDS_LOCK {
  if (!Made || Made->Kind != ChangeKind::Add ||
      Made->State == tasktrail_key_removed)
    return false;
  const Entry *Reset = Indexed.Resets.find(
      hashIn(Made->Origin->Family, Made->Instance), inInstanceOf(*Made));
  return !Reset || Reset->Sequence < Made->Sequence;
}

static void link(Entry &Made) TASKTRAIL_NEEDS_LOCK {
  const SiteFamily *Registry = Made.Origin->Family;
  Text Key = Made.key();
  uint64_t Hash = hashIn(Registry, Key.hash());
  Made.SameKey = Indexed.ByKey.exchange(Hash, hasKey(Registry, Key), &Made);
  Made.SameEntry = Made.SameKey;
  if (!Made.Instance) {
    while (Made.SameEntry && Made.SameEntry->Instance)
      Made.SameEntry = Made.SameEntry->SameKey;
    return;
  }
  Made.SameEntry = Indexed.ByEntry.exchange(
      mixHash(Hash, Made.Instance),
      [&](const Entry &Other) {
        return inInstanceOf(Made)(Other) && Other.key() == Key;
      },
      &Made);
}

static void addToIndex(Entry &Made,
                       DuplicatePolicy Policy) TASKTRAIL_NEEDS_LOCK {
  if (Made.Kind == ChangeKind::Reset) {
    Indexed.Resets.exchange(hashIn(Made.Origin->Family, Made.Instance),
                            inInstanceOf(Made), &Made);
    return;
  }
  link(Made);
  Entry *Earlier = Made.SameEntry;
  if (Made.Kind == ChangeKind::Remove) {
    for (; isLive(Earlier); Earlier = Earlier->SameEntry)
      Earlier->State = tasktrail_key_removed;
  } else if (isLive(Earlier)) {
    if (shadowsEarlier(Policy))
      Earlier->State = tasktrail_key_shadowed;
    else if (shadowsAdded(Policy))
      Made.State = tasktrail_key_shadowed;
  }
}

static bool catchUp() TASKTRAIL_NEEDS_LOCK {
  for (Change Next; Indexed.Unindexed.read(Next);) {
    Entry *&Made = Indexed.Newest ? Indexed.Newest->Following : Indexed.Oldest;
    if (!Made && !(Made = create<Entry>()))
      return false;
    *Made = {nullptr,
             nullptr,
             Made->Following,
             Next.Origin,
             Next.Instance,
             Next.Key.Data,
             Next.Key.TailHash,
             Indexed.Newest ? Indexed.Newest->Sequence + 1 : 0,
             static_cast<uint16_t>(Next.Key.Size),
             Next.Kind,
             tasktrail_key_active};
    addToIndex(*(Indexed.Newest = Made), Next.Policy);
  }
  return true;
}

/// Nearly every add is of a new key, which its hash alone can show.
static bool mayRepeat() TASKTRAIL_NEEDS_LOCK {
  bool Seen = false;
  for (Change Next; Indexed.Unprinted.read(Next);)
    Seen = !Indexed.Fingerprints.insert(
        mixHash(hashIn(Next.Origin->Family, Next.Key.hash()), Next.Instance));
  return Seen;
}

const Site *findDuplicated() {
  if (!mayRepeat() || !catchUp())
    return nullptr;
  const Entry *Earlier = Indexed.Newest->SameEntry;
  return isLive(Earlier) ? Earlier->Origin : nullptr;
}

void restartKeyIndex() {
  for (HashTable<Entry> *Table :
       {&Indexed.ByKey, &Indexed.ByEntry, &Indexed.Resets})
    Table->clear();
  Indexed.Fingerprints.clear();
  Indexed.Unindexed = Indexed.Unprinted = {};
  Indexed.Newest = nullptr;
}

/// A fork may have caught the index half changed, so a child builds it again.
static void forgetKeyIndex() TASKTRAIL_NEEDS_LOCK { new (&Indexed) Index; }
TASKTRAIL_LISTEN(Forked, forgetKeyIndex);

static tasktrail_registration describe(const Entry &Made) TASKTRAIL_NEEDS_LOCK {
  const Site &Origin = *Made.Origin;
  return {Origin.File.Data,
          Origin.Function.Data,
          Origin.Macro.Data,
          Origin.Object ? Origin.Object->Path.Data : nullptr,
          Origin.Line,
          Origin.Column,
          isLive(&Made) ? Made.State : tasktrail_key_removed};
}

size_t findRegistrations(const Text &RegistryName, const Text &Key,
                         tasktrail_registration *Found, size_t Capacity) {
  Lock Guard;
  catchUp();
  const SiteFamily *Registry = findFamily(RegistryName);
  size_t Count = 0;
  for (const Entry *Made = Indexed.ByKey.find(hashIn(Registry, Key.hash()),
                                              hasKey(Registry, Key));
       Made; Made = Made->SameKey)
    if (Made->Kind == ChangeKind::Add && Count++ < Capacity)
      Found[Count - 1] = describe(*Made);
  return Count;
}

} // namespace tasktrail::rt

// Implements KeyIndex.h, and tasktrail::where.

#include "KeyIndex.h"
#include "HashTable.h"
#include "Hook.h"
#include "Modules.h"
#include "tasktrail/header_abi.h"

namespace tasktrail::rt {

namespace {

/// An add, a remove or a reset. The key's bytes follow.
struct Change {
  Change *Next;
  /// Once indexed: the previous change of this key, in any instance.
  Change *SameKey;
  /// Once indexed: the previous change of this key in this instance.
  Change *SameEntry;
  Site *Origin;
  uint64_t Instance;
  uint64_t TailHash;
  uint32_t Sequence;
  uint16_t KeySize;
  Tag Kind;
  DuplicatePolicy Policy : 4;
  tasktrail_key_state State : 4;

  Text key() const {
    return {reinterpret_cast<const char *>(this + 1), KeySize, 0, TailHash};
  }
};

/// Each table holds the latest change of what it is keyed by.
struct Index {
  HashTable<Change> ByKey;
  /// Only of changes that have an instance.
  HashTable<Change> ByEntry;
  HashTable<Change> Resets;
  /// The last change that is in the tables.
  Change *Newest = nullptr;
};

} // namespace

static Change *First;
static Change *Last;
static uint64_t BytesUsed;
static Index Indexed;

bool rememberChange(Tag Kind, Site &Origin, DuplicatePolicy Policy,
                    uint64_t Instance, const Text &Key) {
  // A null key is nobody's duplicate, and cannot be asked for.
  if (Key.isNull() && Kind != Tag::Reset)
    return false;
  BytesUsed += sizeof(Change) + Key.Size;
  if (BytesUsed > std::max<uint64_t>(Process.Given.MaxSize, 64 << 20)) {
    countLoss(Loss::TooManyKeys);
    return false;
  }
  auto *Made = create<Change>(Key.Size);
  if (!Made)
    return false;
  *Made = {nullptr,
           nullptr,
           nullptr,
           &Origin,
           Instance,
           Key.TailHash,
           Last ? Last->Sequence + 1 : 0,
           static_cast<uint16_t>(Key.Size),
           Kind,
           Policy,
           tasktrail_key_active};
  copyBytes(Made + 1, Key.Data, Key.Size);
  __atomic_store_n(Last ? &Last->Next : &First, Made, __ATOMIC_RELEASE);
  Last = Made;
  return true;
}

static uint64_t hashIn(const Rule *Registry, uint64_t Value) {
  return mixHash(reinterpret_cast<uintptr_t>(Registry), Value);
}

static auto hasKey(const Rule *Registry, const Text &Key) {
  return [Registry, &Key](const Change &Other) {
    return Other.Origin->Family == Registry && Other.key() == Key;
  };
}

static auto inInstanceOf(const Change &Sought) {
  return [&Sought](const Change &Other) {
    return Other.Origin->Family == Sought.Origin->Family &&
           Other.Instance == Sought.Instance;
  };
}

/// Whether this is an add that no remove or reset has undone.
static bool isLive(const Change *Entry) {
  if (!Entry || Entry->Kind != Tag::Add ||
      Entry->State == tasktrail_key_removed)
    return false;
  const Change *Reset = Indexed.Resets.find(
      hashIn(Entry->Origin->Family, Entry->Instance), inInstanceOf(*Entry));
  return !Reset || Reset->Sequence < Entry->Sequence;
}

static void link(Change &Entry) {
  const Rule *Registry = Entry.Origin->Family;
  Text Key = Entry.key();
  uint64_t Hash = hashIn(Registry, Key.hash());
  Entry.SameKey = Indexed.ByKey.exchange(Hash, hasKey(Registry, Key), &Entry);
  Entry.SameEntry = Entry.SameKey;
  if (!Entry.Instance) {
    while (Entry.SameEntry && Entry.SameEntry->Instance)
      Entry.SameEntry = Entry.SameEntry->SameKey;
    return;
  }
  Entry.SameEntry = Indexed.ByEntry.exchange(
      mixHash(Hash, Entry.Instance),
      [&](const Change &Other) {
        return inInstanceOf(Entry)(Other) && Other.key() == Key;
      },
      &Entry);
}

static void addToIndex(Change &Entry) {
  if (Entry.Kind == Tag::Reset) {
    Indexed.Resets.exchange(hashIn(Entry.Origin->Family, Entry.Instance),
                            inInstanceOf(Entry), &Entry);
    return;
  }
  link(Entry);
  Entry.State = tasktrail_key_active;
  Change *Earlier = Entry.SameEntry;
  if (Entry.Kind == Tag::Remove) {
    for (; isLive(Earlier); Earlier = Earlier->SameEntry)
      Earlier->State = tasktrail_key_removed;
  } else if (isLive(Earlier)) {
    if (Entry.Policy == DuplicatePolicy::LastWins)
      Earlier->State = tasktrail_key_shadowed;
    else if (Entry.Policy == DuplicatePolicy::FirstWins ||
             Entry.Policy == DuplicatePolicy::Fatal)
      Entry.State = tasktrail_key_shadowed;
  }
}

static void catchUp() {
  while (Indexed.Newest != Last) {
    Indexed.Newest = Indexed.Newest ? Indexed.Newest->Next : First;
    addToIndex(*Indexed.Newest);
  }
}

const Site *findDuplicated() {
  catchUp();
  return isLive(Last->SameEntry) ? Last->SameEntry->Origin : nullptr;
}

void forgetKeyIndex() { new (&Indexed) Index; }

static tasktrail_registration describe(const Change &Entry) {
  const Site &Origin = *Entry.Origin;
  return {Origin.File.Data,
          Origin.Function.Data,
          Origin.Macro.Data,
          Origin.Object ? Origin.Object->Path.Data : nullptr,
          Origin.Line,
          Origin.Column,
          isLive(&Entry) ? Entry.State : tasktrail_key_removed};
}

} // namespace tasktrail::rt

using namespace tasktrail::rt;

size_t __tasktrail_where(tasktrail_text RegistryName, tasktrail_text KeyText,
                         tasktrail_registration *Found,
                         size_t Capacity) noexcept {
  Hook Entered;
  if (!Entered)
    return 0;
  Lock Guard;
  catchUp();
  const Rule *Registry =
      findRule(Text::of(RegistryName.data, RegistryName.size));
  Text Key = Text::of(KeyText.data, KeyText.size);
  size_t Count = 0;
  for (const Change *Entry = Indexed.ByKey.find(hashIn(Registry, Key.hash()),
                                                hasKey(Registry, Key));
       Entry; Entry = Entry->SameKey)
    if (Entry->Kind == Tag::Add && Count++ < Capacity)
      Found[Count - 1] = describe(*Entry);
  return Count;
}

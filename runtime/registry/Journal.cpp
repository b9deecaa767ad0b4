// An entry is a Head, then the instance and the key's TailHash unless they are
// 0, and then the key.

#include "registry/Journal.h"
#include "base/Loss.h"
#include "base/Memory.h"

namespace tasktrail::rt {

struct JournalPage {
  JournalPage *Next = nullptr;
  /// Stored after each entry, so a forked child sees only whole ones.
  size_t Used = 0;
  char Bytes[(16 << 10) - 32];
};

namespace {
struct Head {
  uint32_t SiteNumber;
  uint16_t KeySize;
  ChangeKind Kind;
  DuplicatePolicy Policy : 4;
  bool HasInstance : 1;
  bool IsCut : 1;
};
} // namespace

static JournalPage *FirstPage TASKTRAIL_GUARDED;
static JournalPage *LastPage TASKTRAIL_GUARDED;

static bool addPage() TASKTRAIL_NEEDS_LOCK {
  static uint64_t BytesUsed;
  BytesUsed += sizeof(JournalPage);
  if (BytesUsed > std::max<uint64_t>(Process.Given.MaxSize, 64 << 20)) {
    countLoss(Loss::TooManyKeys);
    return false;
  }
  auto *Made = create<JournalPage>();
  if (!Made)
    return false;
  __atomic_store_n(LastPage ? &LastPage->Next : &FirstPage, Made,
                   __ATOMIC_RELEASE);
  LastPage = Made;
  return true;
}

bool appendToJournal(const Change &Made) {
  const Text &Key = Made.Key;
  size_t Most = sizeof(Head) + 2 * sizeof(uint64_t) + Key.Size;
  if ((!LastPage || LastPage->Used + Most > sizeof(LastPage->Bytes)) &&
      !addPage())
    return false;
  char *Out = LastPage->Bytes + LastPage->Used;
  storeBytes(Out, Head{Made.Origin->Number, static_cast<uint16_t>(Key.Size),
                       Made.Kind, Made.Policy, Made.Instance != 0,
                       Key.TailHash != 0});
  Out += sizeof(Head);
  for (uint64_t Word : {Made.Instance, Key.TailHash}) {
    storeBytes(Out, Word);
    Out += Word ? sizeof(Word) : 0;
  }
  copyBytes(Out, Key.Data, Key.Size);
  __atomic_store_n(&LastPage->Used, Out + Key.Size - LastPage->Bytes,
                   __ATOMIC_RELEASE);
  return true;
}

bool JournalReader::read(Change &Into) {
  while (!Page || Offset == Page->Used) {
    JournalPage *Next = Page ? Page->Next : FirstPage;
    if (!Next)
      return false;
    Page = Next;
    Offset = 0;
  }
  auto Take = [&](size_t Size) {
    return Page->Bytes + (Offset += Size) - Size;
  };
  auto Word = [&](bool Present) {
    return Present ? loadBytes<uint64_t>(Take(sizeof(uint64_t))) : 0;
  };
  auto Entry = loadBytes<Head>(Take(sizeof(Head)));
  uint64_t Instance = Word(Entry.HasInstance);
  uint64_t TailHash = Word(Entry.IsCut);
  Into = {Entry.Kind,
          Entry.Policy,
          siteByNumber(Entry.SiteNumber),
          Instance,
          {Take(Entry.KeySize), Entry.KeySize, 0, TailHash}};
  return true;
}

} // namespace tasktrail::rt

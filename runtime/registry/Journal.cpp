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

struct PageList {
  JournalPage *First, *Last;
  size_t Pages, Changes;
};
} // namespace

/// A journal is left as it is up to this size, which is a megabyte.
constexpr size_t SmallJournalPages = 64;

/// A rewrite fills the other list and then switches, so that a child forked
/// meanwhile has one whole journal.
static PageList Lists[2] TASKTRAIL_GUARDED;
static PageList *Journal TASKTRAIL_GUARDED = Lists;
static JournalPage *SparePages TASKTRAIL_GUARDED;
static size_t PagesAtLastLook TASKTRAIL_GUARDED;

static bool addPage(PageList &To) TASKTRAIL_NEEDS_LOCK {
  if ((To.Pages + 1) * sizeof(JournalPage) >
      std::max<uint64_t>(Process.Given.MaxSize, 64 << 20)) {
    countLoss(Loss::TooManyKeys);
    return false;
  }
  JournalPage *Made = SparePages;
  if (Made)
    SparePages = Made->Next;
  else if (!(Made = create<JournalPage>()))
    return false;
  __atomic_store_n(&Made->Next, nullptr, __ATOMIC_RELEASE);
  Made->Used = 0;
  __atomic_store_n(To.Last ? &To.Last->Next : &To.First, Made,
                   __ATOMIC_RELEASE);
  To.Last = Made;
  ++To.Pages;
  return true;
}

static bool append(PageList &To, const Change &Made) TASKTRAIL_NEEDS_LOCK {
  const Text &Key = Made.Key;
  size_t Most = sizeof(Head) + 2 * sizeof(uint64_t) + Key.Size;
  if ((!To.Last || To.Last->Used + Most > sizeof(To.Last->Bytes)) &&
      !addPage(To))
    return false;
  JournalPage *LastPage = To.Last;
  ++To.Changes;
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

bool appendToJournal(const Change &Made) { return append(*Journal, Made); }

size_t journalLength() { return Journal->Changes; }

bool hasJournalGrown() {
  if (Journal->Pages < std::max(SmallJournalPages, 4 * PagesAtLastLook))
    return false;
  PagesAtLastLook = Journal->Pages;
  return true;
}

void rewriteJournal(bool (*Keeps)(const Change &, void *), void *Argument) {
  PageList &Old = *Journal;
  PageList &New = Lists[Journal == Lists] = {};
  JournalReader All;
  for (Change Next; All.read(Next);)
    if (Keeps(Next, Argument) && !append(New, Next))
      return;
  __atomic_store_n(&Journal, &New, __ATOMIC_RELEASE);
  std::atomic_thread_fence(std::memory_order_seq_cst);
  Old.Last->Next = SparePages;
  __atomic_store_n(&SparePages, Old.First, __ATOMIC_RELEASE);
  PagesAtLastLook = New.Pages;
}

bool JournalReader::read(Change &Into) {
  while (!Page || Offset == Page->Used) {
    JournalPage *Next = Page ? Page->Next : Journal->First;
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

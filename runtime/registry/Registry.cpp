// Decides which site a change belongs to, and logs and journals it.

#include "registry/Registry.h"
#include "base/Listeners.h"
#include "internal/duplicates.h"
#include "log/Log.h"
#include "registry/Journal.h"
#include "registry/KeyIndex.h"
#include "registry/Repeats.h"
#include "tasks/Slices.h"
#include "tasks/Through.h"
#include "unwind/Stacks.h"

namespace tasktrail::rt {

static Stream Changes TASKTRAIL_GUARDED(format::ChunkKind::Registry);

static void sealRegistry() TASKTRAIL_NEEDS_LOCK { Changes.seal(); }
TASKTRAIL_LISTEN(Exiting, sealRegistry);

static void forgetRegistry() TASKTRAIL_NEEDS_LOCK { Changes.forget(); }
TASKTRAIL_LISTEN(LogDropped, forgetRegistry);

/// Keys will now be added and removed unseen.
static void forgetKeys() TASKTRAIL_NEEDS_LOCK {
  if (!journalLength())
    return;
  rewriteJournal([](const Change &, void *) { return false; }, nullptr);
  restartKeyIndex();
}
TASKTRAIL_LISTEN(TurnedOff, forgetKeys);

namespace {
/// Where a change is recorded as having been made.
struct Provenance {
  Site *Origin;
  Stack *Callers;
};
} // namespace

template <class Record>
static bool writeChange(Lane &L, Provenance From, uint64_t Instance,
                        const Text &Key) TASKTRAIL_NEEDS_LOCK {
  return Changes.write(Record{readTicks(), From.Origin->Number,
                              From.Callers ? From.Callers->Number : 0, Instance,
                              L.Top->Task.task(), L.Top->Task.job(), Key});
}

static void logChange(Lane &L, ChangeKind Kind, Provenance From,
                      uint64_t Instance, const Text &Key) TASKTRAIL_NEEDS_LOCK {
  bool Written =
      logSite(*From.Origin) && (!From.Callers || logStack(*From.Callers));
  if (Written && Kind == ChangeKind::Reset)
    Written = Changes.write(
        record::Reset{readTicks(), From.Origin->Number, Instance});
  else if (Written)
    Written = Kind == ChangeKind::Add
                  ? writeChange<record::Add>(L, From, Instance, Key)
                  : writeChange<record::Remove>(L, From, Instance, Key);
  if (!Written)
    L.dropRecord();
}

[[gnu::cold]] static void
reportFatalDuplicate(const Site &First, const Site &Second, const Text &Key) {
  auto Print = [](const char *Which, const Site &Origin) {
    alert("  %s %s:%u in %s", Which,
          Origin.File.isNull() ? "?" : Origin.File.Data, Origin.Line,
          Origin.Object ? Origin.Object->Path.Data : "?");
  };
  alert("'%.*s' is registered twice in '%s'",
        static_cast<int>(std::min<size_t>(Key.Size, 200)), Key.Data,
        Second.Family->Name.Data);
  Print("first: ", First);
  Print("second:", Second);
}

static void recordChange(Lane &L, ChangeKind Kind, Provenance From,
                         DuplicatePolicy Policy, uint64_t Instance,
                         const Text &Key) {
  Lock Guard;
  if (Process.Logging)
    logChange(L, Kind, From, Instance, Key);
  if (hasJournalGrown() && dropRepeats())
    restartKeyIndex();
  // A null key duplicates nothing, and tasktrail::where cannot ask for it.
  if ((Key.isNull() && Kind != ChangeKind::Reset) ||
      !appendToJournal({Kind, Policy, From.Origin, Instance, Key}) ||
      Kind != ChangeKind::Add || !reportsDuplicate(Policy))
    return;
  // A fatal duplicate is reported at once, and any duplicate starts the run.
  // Otherwise the reader finds it later.
  bool Fatal = Policy == DuplicatePolicy::Fatal;
  const Site *First = Fatal || isLogBuffered() ? findDuplicated() : nullptr;
  if (!First)
    return;
  startRun();
  if (Fatal)
    reportFatalDuplicate(*First, *From.Origin, Key);
}

/// The innermost add of this slice to the same registry that is in progress.
static Scope *findOuterAdd(Lane &L, const Site &Inner) {
  for (Scope *Open = L.Top; Open->Flags & ScopeInAdd; --Open)
    if (Open->is(ScopeKind::Add) && Open->Origin->Family == Inner.Family)
      return Open;
  return nullptr;
}

// An add's scope holds its instance, and then the hash of each of its keys.

static void keepWord(Lane &L, uint64_t Word) {
  if (char *Room = L.ScopeData.extend(sizeof(Word)))
    storeBytes(Room, Word);
  L.Top->DataEnd = static_cast<uint32_t>(L.ScopeData.Size);
}

static bool isAdding(Lane &L, const Scope &Outer, uint64_t Instance,
                     const Text &Key) {
  auto WordAt = [&](size_t At) {
    return loadBytes<uint64_t>(L.ScopeData.Data + At);
  };
  for (size_t At = Outer.DataStart + sizeof(uint64_t); At < Outer.DataEnd;
       At += sizeof(uint64_t))
    if (WordAt(At) == Key.hash())
      return !Instance || !WordAt(Outer.DataStart) ||
             WordAt(Outer.DataStart) == Instance;
  return false;
}

static Provenance findProvenance(Lane &L, Site &Origin, const Caller &From) {
  if (const Scope *Helper = findThrough(L, Origin))
    return {Helper->Origin, Helper->Callers};
  return {&Origin, captureStack(L.Walks, From)};
}

tasktrail_mark recordAdd(Lane &L, Site &Origin, const ValueList &Values,
                         const Caller &From) {
  Scope *Outer = findOuterAdd(L, Origin);
  bool Forwards = Outer && Origin.Flags & SiteForwarding;
  bool IsOuterAdd = Forwards && !(Outer->Flags & ScopeRepeated);
  if (Outer)
    Outer->Flags |= ScopeRepeated;
  Provenance Where = Forwards ? Provenance{Outer->Origin, Outer->Callers}
                              : findProvenance(L, Origin, From);
  if (!IsOuterAdd)
    Values.forEachKey([&](const Text &Key) {
      if (!Outer || !isAdding(L, *Outer, Values.Instance, Key))
        recordChange(L, ChangeKind::Add, Where, Origin.Policy, Values.Instance,
                     Key);
    });

  Scope *Open = Origin.Flags & SiteScoped
                    ? pushInnerScope(L, ScopeKind::Add, ScopeInAdd)
                    : nullptr;
  if (!Open)
    return 0;
  Open->Origin = Where.Origin;
  Open->Callers = Where.Callers;
  keepWord(L, Values.Instance);
  Values.forEachKey([&](const Text &Key) { keepWord(L, Key.hash()); });
  return L.markOf(Open);
}

TASKTRAIL_RARE void recordRemove(Lane &L, Site &Origin, const ValueList &Values,
                                 const Caller &From) {
  Provenance Where = findProvenance(L, Origin, From);
  Values.forEachKey([&](const Text &Key) {
    recordChange(L, ChangeKind::Remove, Where, Origin.Policy, Values.Instance,
                 Key);
  });
}

TASKTRAIL_RARE void recordReset(Lane &L, Site &Origin, uint64_t Instance) {
  recordChange(L, ChangeKind::Reset, {&Origin, nullptr}, Origin.Policy,
               Instance, {});
}

} // namespace tasktrail::rt

// The hooks for registries: which site an add belongs to, and its record.

#include "Registry.h"
#include "Journal.h"
#include "KeyIndex.h"
#include "Message.h"
#include "Modules.h"
#include "Slices.h"
#include "Through.h"

namespace tasktrail::rt {

static Stream Changes(format::ChunkKind::Registry);

void sealRegistry() { Changes.seal(); }

void forgetParentRegistry() {
  Changes.forget();
  forgetKeyIndex();
}

namespace {
/// Where a change is recorded as having been made.
struct Provenance {
  Site *Origin;
  Stack *Callers;
};
} // namespace

static void logChange(Lane &L, Tag Kind, Provenance From, uint64_t Instance,
                      const Text &Key) {
  if (!logSite(*From.Origin) || (From.Callers && !logStack(*From.Callers)) ||
      !Changes.reserve(RecordRoom + Key.Size)) {
    L.dropRecord();
    return;
  }
  Record Out(Changes, Kind);
  Out.time(readTicks()).number(From.Origin->Number);
  if (Kind != Tag::Reset)
    Out.number(From.Callers ? From.Callers->Number : 0);
  Out.difference(Instance, Changes.Last.Instance);
  if (Kind != Tag::Reset)
    Out.difference(L.Top->Task.task(), Changes.Last.Task)
        .difference(L.Top->Task.job(), Changes.Last.Job)
        .text(Key);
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

static void recordChange(Lane &L, Tag Kind, Provenance From,
                         DuplicatePolicy Policy, uint64_t Instance,
                         const Text &Key) {
  Lock Guard;
  if (Process.Logging)
    logChange(L, Kind, From, Instance, Key);
  // A null key is nobody's duplicate, and cannot be asked for.
  if ((Key.isNull() && Kind != Tag::Reset) ||
      !appendToJournal({Kind, Policy, From.Origin, Instance, Key}) ||
      Kind != Tag::Add || Policy == DuplicatePolicy::Allowed)
    return;
  // Only these two cases need to know now; for the rest the reader finds out.
  bool Fatal = Policy == DuplicatePolicy::Fatal;
  const Site *First = Fatal || isLogHeld() ? findDuplicated() : nullptr;
  if (!First)
    return;
  startRun();
  if (Fatal)
    reportFatalDuplicate(*First, *From.Origin, Key);
}

/// The innermost add of this slice to the same registry that is in progress.
static Frame *findOuterAdd(Lane &L, const Site &Inner) {
  for (Frame *Open = L.Top; Open->Flags & FrameInAdd; --Open)
    if (Open->is(ScopeKind::Add) && Open->Origin->Family == Inner.Family)
      return Open;
  return nullptr;
}

// An add's scope holds its instance, and then the hash of each of its keys.

static void holdWord(Lane &L, uint64_t Word) {
  if (char *Room = L.Held.extend(sizeof(Word)))
    storeBytes(Room, Word);
  L.Top->HeldEnd = static_cast<uint32_t>(L.Held.Size);
}

static bool isAdding(Lane &L, const Frame &Outer, uint64_t Instance,
                     const Text &Key) {
  auto WordAt = [&](size_t At) {
    return loadBytes<uint64_t>(L.Held.Data + At);
  };
  for (size_t At = Outer.HeldStart + sizeof(uint64_t); At < Outer.HeldEnd;
       At += sizeof(uint64_t))
    if (WordAt(At) == Key.hash())
      return !Instance || !WordAt(Outer.HeldStart) ||
             WordAt(Outer.HeldStart) == Instance;
  return false;
}

static Provenance findProvenance(Lane &L, Site &Origin, const Caller &From) {
  if (const Frame *Helper = findThrough(L, Origin))
    return {Helper->Origin, Helper->Callers};
  return {&Origin, captureStack(L, From)};
}

static tasktrail_mark add(Lane &L, Site &Origin, const ValueList &Values,
                          const Caller &From) {
  Frame *Outer = findOuterAdd(L, Origin);
  bool Forwards = Outer && Origin.Flags & SiteForwarding;
  bool IsOuterAdd = Forwards && !(Outer->Flags & FrameRepeated);
  if (Outer)
    Outer->Flags |= FrameRepeated;
  Provenance Where = Forwards ? Provenance{Outer->Origin, Outer->Callers}
                              : findProvenance(L, Origin, From);
  if (!IsOuterAdd)
    Values.forEachKey([&](const Text &Key) {
      if (!Outer || !isAdding(L, *Outer, Values.Instance, Key))
        recordChange(L, Tag::Add, Where, Origin.Policy, Values.Instance, Key);
    });

  Frame *Open = Origin.Flags & SiteScoped
                    ? pushScope(L, ScopeKind::Add, FrameInAdd)
                    : nullptr;
  if (!Open)
    return 0;
  Open->Origin = Where.Origin;
  Open->Callers = Where.Callers;
  holdWord(L, Values.Instance);
  Values.forEachKey([&](const Text &Key) { holdWord(L, Key.hash()); });
  return L.markOf(Open);
}

} // namespace tasktrail::rt

using namespace tasktrail::rt;

tasktrail_mark __tasktrail_add(tasktrail_site *Handle,
                               tasktrail_values Key) noexcept {
  Caller From = Caller::ofThisHook();
  Hook L;
  if (!L)
    return 0;
  const ValueList &Values = L->Values.take(Key);
  Site *Origin = siteToRecord(Handle);
  return Origin ? add(*L, *Origin, Values, From) : 0;
}

void __tasktrail_remove(tasktrail_site *Handle, tasktrail_values Key) noexcept {
  Caller From = Caller::ofThisHook();
  Hook L;
  if (!L)
    return;
  const ValueList &Values = L->Values.take(Key);
  Site *Origin = siteToRecord(Handle);
  if (!Origin)
    return;
  Provenance Where = findProvenance(*L, *Origin, From);
  Values.forEachKey([&](const Text &Removed) {
    recordChange(*L, Tag::Remove, Where, Origin->Policy, Values.Instance,
                 Removed);
  });
}

void __tasktrail_reset(tasktrail_site *Handle,
                       tasktrail_values Instance) noexcept {
  Hook L;
  if (!L)
    return;
  const ValueList &Values = L->Values.take(Instance);
  if (Site *Origin = siteToRecord(Handle))
    recordChange(*L, Tag::Reset, {Origin, nullptr}, Origin->Policy,
                 Values.Instance, {});
}

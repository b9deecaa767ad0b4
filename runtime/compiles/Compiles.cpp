// Each engine has a clock of the time that threads spend compiling with it,
// which bounds how much of a wait is put down to compiles.

#include "compiles/Compiles.h"
#include "base/Loss.h"
#include "core/LaneGuard.h"
#include "profiling/Usage.h"
#include "tasks/Jobs.h"
#include "tasks/Slices.h"

namespace tasktrail::rt {

/// A shorter compile had no time to leave the CPU and come back.
constexpr uint64_t ShortestSleepNs = 2000;
constexpr size_t MaxLabels = 196608;
/// The hashes of the engines and labels seen so far. A forked child goes on
/// using them, so this is not a HashSet, which a fork could catch growing.
static uint64_t SeenLabels[MaxLabels / 3 * 4] TASKTRAIL_GUARDED;
static size_t SeenLabelCount TASKTRAIL_GUARDED;

/// Returns whether the label was known already.
static bool rememberLabel(const SiteFamily &Engine, const Text &Label) {
  uint64_t Hash = mixHash(Label.hash(), reinterpret_cast<uintptr_t>(&Engine));
  Hash += !Hash;
  Lock Guard;
  for (size_t Index = Hash;; ++Index) {
    uint64_t &Seen = SeenLabels[Index % std::size(SeenLabels)];
    if (Seen == Hash)
      return true;
    if (Seen)
      continue;
    if (SeenLabelCount == MaxLabels) {
      countLoss(Loss::TooManyLabels);
    } else {
      Seen = Hash;
      ++SeenLabelCount;
    }
    return false;
  }
}

static uint64_t subtractOrZero(uint64_t From, uint64_t Amount) {
  return From - std::min(From, Amount);
}

/// Notes that Change more threads are compiling, and returns the clock.
static BusyClock advanceBusyClock(SiteFamily &Engine, uint64_t Now,
                                  int Change) {
  Lock Guard;
  BusyClock &Clock = Engine.Busy;
  // A parent's compiles never end in its child.
  if (Clock.Generation != Process.Generation)
    Clock = {Process.Generation, 0, Now, 0, 0};
  uint64_t Elapsed = subtractOrZero(Now, Clock.Since);
  Clock.AtLeastOne += Clock.Compiling >= 1 ? Elapsed : 0;
  Clock.AtLeastTwo += Clock.Compiling >= 2 ? Elapsed : 0;
  Clock.Since += Elapsed;
  Clock.Compiling += Change;
  return Clock;
}

/// Whether the thread has a compile open beneath the top scope, with the same
/// engine. It is then on the engine's busy clock already.
static bool isEngineInUseBelow(Lane &L) {
  return std::any_of(L.Bottom, L.Top, [&](const Scope &Outer) {
    return Outer.is(ScopeKind::Compile) &&
           Outer.Origin->Family == L.Top->Origin->Family;
  });
}

/// How long any other thread has been compiling with the top scope's engine.
static uint64_t readOthersBusy(Lane &L, uint64_t Now) {
  BusyClock Clock = advanceBusyClock(*L.Top->Origin->Family, Now, 0);
  return isEngineInUseBelow(L) ? Clock.AtLeastTwo : Clock.AtLeastOne;
}

/// Takes the thread off the busy clock, and its own time out of its waits.
static void releaseEngine(Lane &L, uint64_t Now) {
  if (isEngineInUseBelow(L))
    return;
  SiteFamily &Engine = *L.Top->Origin->Family;
  uint64_t Own =
      advanceBusyClock(Engine, Now, -1).AtLeastOne - L.Top->Before.EngineBusy;
  for (Scope *Outer = L.Bottom; Outer != L.Top; ++Outer)
    if (Outer->is(ScopeKind::Wait) && Outer->Origin->Family == &Engine)
      Outer->Before.EngineBusy += Own;
}

static void keepLabel(Lane &L, const Site &Origin, const Text &Label) {
  L.ScopeData.appendText(
      LoggedText(Label, Origin.Flags & SitePrivateLabel).Shown);
  L.Top->DataEnd = static_cast<uint32_t>(L.ScopeData.Size);
}

/// Reading CPU time is a system call, and only the log and waits use it.
static bool needsCpuTime(const Scope &Open) {
  return Process.Logging || Open.Flags & ScopeInWait;
}

/// The wall clock is read last here and first at the end, so that the system
/// calls are no part of the figure.
static void startTiming(Lane &L, Scope &Open, Site &Origin) {
  Open.Origin = &Origin;
  bool Shown = Process.Logging && logSite(Origin);
  if (Shown)
    L.showTop();
  if (needsCpuTime(Open))
    chargeUsage(L, Open.below(), /*WithEvents=*/false);
  Open.Before.SliceCpu = Open.slice().Used.CpuNs;
  Open.Start = L.now();
  if (!Shown)
    return;
  Open.Row->Site = Origin.Number;
  Open.show();
}

/// The CPU time of the top scope, less nested slices.
static uint64_t stopCpuTiming(Lane &L) {
  chargeUsage(L, *L.Top, /*WithEvents=*/false);
  return L.Top->slice().Used.CpuNs - L.Top->Before.SliceCpu;
}

static void logCompile(Lane &L, uint64_t Now, uint64_t Own, uint64_t CpuNs) {
  Scope &Open = *L.Top;
  size_t Offset = Open.DataStart;
  Text Label = Offset == Open.DataEnd ? Text() : L.ScopeData.textAt(Offset);
  if (!logSite(*Open.Origin))
    L.dropRecord();
  else
    L.write(record::Compile{Now, Open.Task.task(), Open.Task.job(),
                            Open.Origin->Number, Now - Open.Start, Own, CpuNs,
                            bool(Open.Flags & ScopeRepeated), Label,
                            static_cast<uint8_t>(L.Exit)});
}

static void endCompile(Lane &L) {
  Scope &Open = *L.Top;
  uint64_t Now = L.now();
  uint64_t Own = Now - Open.Start - Open.Nested;
  uint64_t Ns = toNanoseconds(Own);
  uint64_t CpuNs = Ns;
  if (Ns >= ShortestSleepNs && needsCpuTime(Open))
    CpuNs = std::min(Ns, stopCpuTiming(L));
  releaseEngine(L, Now);

  Open.slice().Compiled += Own;
  for (Scope *Outer = &Open; Outer->Flags & ScopeInWait; --Outer)
    if (Outer->is(ScopeKind::Wait)) {
      Outer->Compiled += Own;
      Outer->Before.SliceCpu += CpuNs;
    }
  // Run time first, so that it covers compile time even if the task never ends.
  StageRow &Share = L.share(Open.Task.stage());
  Share.RunTicks += Own;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  Share.CompileTicks += Own;

  chargeCompile(Open.Task, {Ns, 1, Open.Flags & ScopeRepeated ? Ns : 0, 0});
  if (Process.Logging)
    logCompile(L, Now, Own, CpuNs);
}

/// No library says when it is blocked, or on what. So a wait is the time that
/// the thread was off the CPU, up to the time that others were compiling.
static void endWait(Lane &L) {
  Scope &Open = *L.Top;
  uint64_t Now = L.now();
  auto CpuTicks =
      static_cast<uint64_t>(static_cast<double>(stopCpuTiming(L)) * 0x1p32 /
                            static_cast<double>(tickScale()));
  uint64_t Own = Now - Open.Start - Open.Nested - Open.Compiled;
  uint64_t OthersBusy = readOthersBusy(L, Now) - Open.Before.EngineBusy;
  uint64_t Waited = std::min(subtractOrZero(Own, CpuTicks), OthersBusy);
  if (!Waited)
    return;
  chargeCompile(Open.Task, {0, 0, 0, toNanoseconds(Waited)});
  if (Process.Logging)
    L.write(
        record::CompileWait{Now, Open.Task.task(), Open.Task.job(), Waited});
}

Scope *beginCompile(Lane &L, Site &Origin, const Text &Label) {
  if (L.Top->Flags & ScopeInCompile)
    return nullptr;
  startRunIfBuffered();
  countCurrentSlice(L);
  Scope *Open = pushInnerScope(L, ScopeKind::Compile, ScopeInCompile);
  if (!Open)
    return nullptr;
  if (Process.Logging)
    keepLabel(L, Origin, Label);
  if (Label.Size && rememberLabel(*Origin.Family, Label))
    Open->Flags |= ScopeRepeated;
  Open->Before.Charge = endCompile;
  startTiming(L, *Open, Origin);
  if (!isEngineInUseBelow(L))
    Open->Before.EngineBusy =
        advanceBusyClock(*Origin.Family, Open->Start, 1).AtLeastOne;
  return Open;
}

Scope *beginWait(Lane &L, Site &Origin) {
  if (L.Top->Flags & (ScopeInCompile | ScopeInWait))
    return nullptr;
  countCurrentSlice(L);
  Scope *Open = pushInnerScope(L, ScopeKind::Wait, ScopeInWait);
  if (!Open)
    return nullptr;
  Open->Before.Charge = endWait;
  startTiming(L, *Open, Origin);
  Open->Before.EngineBusy = readOthersBusy(L, Open->Start);
  return Open;
}

} // namespace tasktrail::rt

// Each engine has a clock of the time that threads spend compiling with it,
// which bounds how much of a wait is put down to compiles.
//
// A library may also make a compile call wait for its own lock. Such a call can
// have begun its work only when the engine's latest other compile ended.

#include "compiles/Compiles.h"
#include "compiles/Labels.h"
#include "core/LaneGuard.h"
#include "profiling/Usage.h"
#include "tasks/JobFigures.h"
#include "tasks/Slices.h"

namespace tasktrail::rt {

/// A shorter compile had no time to leave the CPU and come back.
constexpr uint64_t ShortestSleepNs = 2000;
/// With `cached`, a call that uses less CPU time has only looked its code up.
constexpr uint64_t ShortestCompileNs = 100000;
/// In place of a count of context switches that was not read.
constexpr uint64_t NotContended = UINT64_MAX;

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

/// Gives the top scope, a compile, its label.
static void keepLabel(Lane &L, const Site &Origin, const Text &Label) {
  L.Top->Before.Label = Label.Size ? Label.hash() : 0;
  if (!Process.Logging)
    return;
  L.ScopeData.Size = L.Top->DataStart;
  L.ScopeData.appendText(
      LoggedText(Label, Origin.Flags & SitePrivateLabel).Shown);
  L.Top->DataEnd = static_cast<uint32_t>(L.ScopeData.Size);
}

/// Reading CPU time is a system call, and most compiles need it only for
/// the log.
static bool needsCpuTime(const Scope &Open) {
  return Process.Logging || Open.Flags & ScopeInWait ||
         Open.Origin->Flags & (SiteSerial | SiteCached);
}

static uint64_t ticksOf(uint64_t Ns) { return fixedRatio(Ns, tickScale()); }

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
static uint64_t stopCpuTiming(Lane &L, bool WithEvents = false) {
  chargeUsage(L, *L.Top, WithEvents);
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

static void chargeWait(Lane &L, uint64_t End, uint64_t Waited) {
  if (!Waited)
    return;
  Token Task = L.Top->Task;
  chargeCompile(Task, {0, 0, 0, toNanoseconds(Waited)});
  if (Process.Logging)
    L.write(record::CompileWait{End, Task.task(), Task.job(), Waited});
}

/// How much of the top scope, a compile call that is ending, went by behind the
/// library's lock. Unless a rule says that there is one, this takes evidence:
/// the thread slept, the other compile kept a CPU busy, and this one's work
/// about fits in the time since. Compiles that sleep side by side show none.
static uint64_t lockWait(Lane &L, uint64_t Now, uint64_t Cpu, bool IsLookup) {
  const Scope &Open = *L.Top;
  uint64_t Switches = Open.Before.Switches;
  bool Slept = Switches != NotContended && Switches != L.LastUsage.Events[0];
  uint64_t Own = Now - Open.Start - Open.Nested;
  uint64_t OffCpu = Cpu && !Open.Nested ? subtractOrZero(Own, Cpu) : 0;
  if (IsLookup)
    return Slept ? OffCpu : 0;

  Lock Guard;
  LatestCompile &Latest = Open.Origin->Family->Latest;
  uint64_t Before = std::min(subtractOrZero(Latest.End, Open.Start), Own);
  bool Locked = Open.Origin->Flags & SiteSerial ||
                (Slept && Latest.UsedCpu && Cpu <= 2 * (Own - Before));
  uint64_t Waited = Locked ? std::min(Before, OffCpu) : 0;
  Latest = {Now, Cpu >= (Own - Waited) / 32};
  return Waited;
}

static void endCompile(Lane &L) {
  Scope &Open = *L.Top;
  uint64_t Now = L.now();
  uint64_t Own = Now - Open.Start - Open.Nested;
  uint64_t Ns = toNanoseconds(Own);
  // 0 if it is not measured, or if the system has no such clock.
  uint64_t CpuNs = 0;
  bool Contended = Open.Before.Switches != NotContended;
  if (Ns >= ShortestSleepNs && (Contended || needsCpuTime(Open)))
    CpuNs = std::min(Ns, stopCpuTiming(L, Contended));
  releaseEngine(L, Now);

  bool IsLookup = Open.Origin->Flags & SiteCached &&
                  (CpuNs ? CpuNs : Ns) < ShortestCompileNs;
  uint64_t Waited = lockWait(L, Now, ticksOf(CpuNs), IsLookup);
  for (Scope *Outer = &Open; Outer->Flags & ScopeInWait; --Outer)
    if (Outer->is(ScopeKind::Wait)) {
      Outer->Compiled += Own;
      Outer->Before.SliceCpu += CpuNs ? CpuNs : Ns;
    }
  chargeWait(L, Open.Start += Waited, Waited);
  if (IsLookup)
    return;
  Ns = toNanoseconds(Own -= Waited);
  if (Open.Before.Label &&
      rememberLabel(*Open.Origin->Family, Open.Before.Label))
    Open.Flags |= ScopeRepeated;

  Open.slice().Compiled += Own;
  // Run time first, so that it covers compile time even if the task never ends.
  StageRow &Share = L.share(Open.Task.stage());
  Share.RunTicks += Own;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  Share.CompileTicks += Own;

  chargeCompile(Open.Task, {Ns, 1, Open.Flags & ScopeRepeated ? Ns : 0, 0});
  if (Process.Logging)
    logCompile(L, Now, Own, std::min(CpuNs, Ns));
}

/// No library says when it is blocked, or on what. So a wait is the time that
/// the thread was off the CPU, up to the time that others were compiling.
static void endWait(Lane &L) {
  Scope &Open = *L.Top;
  uint64_t Now = L.now();
  uint64_t CpuTicks = ticksOf(stopCpuTiming(L));
  uint64_t Own = Now - Open.Start - Open.Nested - Open.Compiled;
  uint64_t OthersBusy = readOthersBusy(L, Now) - Open.Before.EngineBusy;
  chargeWait(L, Now, std::min(subtractOrZero(Own, CpuTicks), OthersBusy));
}

Scope *beginCompile(Lane &L, Site &Origin, const Text &Label) {
  if (L.Top->Flags & ScopeInCompile) {
    // A C++ wrapper's compile learns its label from the C call inside it.
    if (L.Top->is(ScopeKind::Compile) && !L.Top->Before.Label && Label.Size &&
        L.Top->Origin->Family == Origin.Family)
      keepLabel(L, Origin, Label);
    return nullptr;
  }
  startRunIfBuffered();
  countCurrentSlice(L);
  Scope *Open = pushInnerScope(L, ScopeKind::Compile, ScopeInCompile);
  if (!Open)
    return nullptr;
  keepLabel(L, Origin, Label);
  Open->Before.Charge = endCompile;
  startTiming(L, *Open, Origin);
  Open->Before.Switches = NotContended;
  if (isEngineInUseBelow(L))
    return Open;
  BusyClock Clock = advanceBusyClock(*Origin.Family, Open->Start, 1);
  Open->Before.EngineBusy = Clock.AtLeastOne;
  if (Clock.Compiling > 1) {
    chargeUsage(L, Open->below(), /*WithEvents=*/true);
    Open->Before.SliceCpu = Open->slice().Used.CpuNs;
    Open->Before.Switches = L.LastUsage.Events[0];
  }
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

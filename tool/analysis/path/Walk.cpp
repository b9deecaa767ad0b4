// The walk starts at the job's end and goes backwards, on one thread at a time.
// It changes threads in two places. At the start of a slice it goes to where
// the task came from: its spawn, its earlier slice, or whoever resumed it. If
// the task was queued behind the job's own work, it goes on in that. At the end
// of a wait it goes to whoever ended that.
//
// The log has no record of a signal, so who ended a wait is inferred from what
// stopped nearest to it. docs/latency.md has the rules.

#include "analysis/path/Walk.h"
#include "support/Excess.h"

using namespace tasktrail;
using Type = Span::Type;

/// Two readings of one moment differ by less than this.
constexpr uint64_t RoundingNs = 4;
/// A shorter wait found what it wanted at once, and so nothing ended it.
constexpr uint64_t ShortestSleepNs = 100'000;

/// How long before the end of a wait its cause may lie. A busy machine takes a
/// few time slices to run a thread that has been woken.
static uint64_t reachOf(uint64_t WaitNs) {
  constexpr uint64_t SlowWakeNs = 25'000'000;
  return std::min(WaitNs / 2, std::max(SlowWakeNs, WaitNs / 10));
}

namespace {

/// A thread at a time.
struct Point {
  uint32_t Thread = 0;
  uint64_t TimeNs = 0;
};

class Walk {
public:
  Walk(const JobExtent &Job, Sweep &Spans, CompileIndex &Compiles, Path &Into)
      : Job(Job), Spans(Spans), Compiles(Compiles), Into(Into),
        Now{NoThread, Job.EndNs}, CoveredNs(Job.EndNs) {}

  void run();

private:
  bool beganBeforeTheLog() const {
    return Job.BeginNs - Job.Proc->StartUnixNs < Job.Proc->OverwrittenNs;
  }
  void cover(PathStep Step, uint64_t FromNs);
  void jump(const PathStep &Gap, Point To);
  PathStep stepIn(const Sweep::Thread &On);
  void findThread();
  bool leaveCompileWait(const Span &Wait, const PathStep &Step);
  bool leaveWait(const Span &Wait, const PathStep &Step);
  void followThread();
  void leaveSlice(const Span &Slice);
  std::optional<Point> findFinishedTask(const Span &Resumed);
  std::optional<Point> findOpenSlice(const Span &Resumed);
  std::optional<Point> findSwitch(const Span &Resumed);
  std::optional<Point> findTaskAhead(const Span &Queued, uint64_t QueuedNs);

  const JobExtent &Job;
  Sweep &Spans;
  CompileIndex &Compiles;
  Path &Into;
  Point Now;
  /// Where the path so far starts.
  uint64_t CoveredNs;
  /// One inference is made at a time, so that two threads cannot pass the walk
  /// back and forth.
  uint64_t InferredNs = 0;
  /// The log has a compile wait's length and end, but not its start. So this
  /// much more of the thread's time, outside its compiles, is such a wait.
  uint64_t CompileWaitNs = 0;
  std::optional<CompileIndex::Entry> Awaited;
};

} // namespace

/// Makes all since FromNs that step, and goes back to then.
void Walk::cover(PathStep Step, uint64_t FromNs) {
  Now.TimeNs = std::clamp(FromNs, Job.BeginNs, Now.TimeNs);
  Step.StartNs = Now.TimeNs - Job.Proc->StartUnixNs;
  Step.DurationNs = std::exchange(CoveredNs, Now.TimeNs) - Now.TimeNs;
  if (Step.DurationNs)
    Into.prepend(Step);
}

void Walk::jump(const PathStep &Gap, Point To) {
  cover(Gap, To.TimeNs);
  Now.Thread = To.Thread;
  CompileWaitNs = 0;
}

/// What the thread is doing, which has something open.
PathStep Walk::stepIn(const Sweep::Thread &On) {
  const Span &Top = On.Open.back(), *Slice = On.slice();
  const records::Stage *In = Slice ? Slice->In : nullptr;
  if (const Span *Compile = On.compile())
    return {StepKind::Compile, Top.Task, In, Compile->At, Compile->Note};
  if (CompileWaitNs)
    return {StepKind::CompileWait, Top.Task, In,
            Awaited ? Awaited->At : nullptr, Awaited ? Awaited->Note : 0};
  if (Top.isWait())
    return {StepKind::Blocked, Top.Task, In, Top.At, Top.Note};
  return {StepKind::Run, Top.Task, In, Top.At};
}

/// For the job's end, and for where the log lacks what came before. Takes a
/// thread that is at work, or else the latest to wait, or else the last to
/// stop.
void Walk::findThread() {
  const Span *Best = nullptr;
  auto Rank = [](const Span &Of) {
    return std::pair(!Of.isWait(), Of.BeginNs);
  };
  for (const auto &[Number, On] : Spans.busyThreads(Now.TimeNs))
    if (!On.Open.empty() && (!Best || Rank(On.Open.back()) > Rank(*Best)))
      Best = &On.Open.back();
  if (Best) {
    Now.Thread = Best->Thread;
    return;
  }
  const Span *Last = Spans.ahead();
  jump({StepKind::Queued}, Last ? Point{Last->Thread, Last->EndNs} : Point{});
}

/// Goes on in the compile if it is the job's own, and returns whether it is.
bool Walk::leaveCompileWait(const Span &Wait, const PathStep &Step) {
  uint64_t WaitedNs = CompileWaitNs = Wait.ExtraNs;
  Awaited = Compiles.nearest(Now.TimeNs, Wait);
  if (!Awaited || Awaited->Job != Job.Number ||
      Awaited->EndNs + WaitedNs < Now.TimeNs)
    return false;
  jump({StepKind::CompileWait, Step.Task, Step.In, Awaited->At, Awaited->Note},
       {Awaited->Thread, Awaited->EndNs});
  return true;
}

/// Goes on in the task that ended the wait, and returns whether there is one.
bool Walk::leaveWait(const Span &Wait, const PathStep &Step) {
  uint64_t LengthNs = Now.TimeNs - Wait.BeginNs;
  uint64_t NearestNs = Wait.Is == Type::Join ? LengthNs : reachOf(LengthNs);
  std::optional<Point> Cause;
  auto Consider = [&](Point Candidate, uint64_t DistanceNs) {
    if (DistanceNs < NearestNs || (DistanceNs == NearestNs && !Cause)) {
      NearestNs = DistanceNs;
      Cause = Candidate;
    }
  };

  const Span *Next;
  for (size_t Index = 0; Wait.Is != Type::Lock && (Next = Spans.ahead(Index)) &&
                         Next->EndNs + NearestNs > Now.TimeNs;
       ++Index)
    if (Next->Is == Type::Slice)
      Consider({Next->Thread, Next->EndNs}, Now.TimeNs - Next->EndNs);
  if (Wait.Is != Type::Join && LengthNs >= ShortestSleepNs) {
    // A task may signal and then go on, or start a wait of its own.
    for (const auto &[Number, On] : Spans.busyThreads(Now.TimeNs)) {
      if (Wait.Is == Type::Lock || Number == Now.Thread || !On.slice())
        continue;
      if (const Span &Top = On.Open.back(); Top.isWait())
        Consider({Number, Top.BeginNs}, Now.TimeNs - Top.BeginNs);
      else
        Consider(
            {Number, Now.TimeNs},
            std::min(reachOf(LengthNs), 2 * (On.slice()->EndNs - Now.TimeNs)));
    }
    Awaited = Compiles.nearest(Now.TimeNs, Wait);
    if (Awaited && Awaited->Job != Job.Number &&
        distanceNs(Awaited->EndNs, Now.TimeNs) < NearestNs) {
      CompileWaitNs = Now.TimeNs - std::max(Wait.BeginNs, Awaited->BeginNs);
      return false;
    }
  }
  if (Cause)
    jump(Step, *Cause);
  return Cause.has_value();
}

/// Goes back until what the thread is doing changes.
void Walk::followThread() {
  const Sweep::Thread &Before = Spans.thread(Now.Thread);
  PathStep Step = stepIn(Before);
  uint64_t FromNs = Before.Open.back().BeginNs;
  if (Step.Kind == StepKind::CompileWait)
    FromNs = std::max(FromNs, excess(Now.TimeNs, CompileWaitNs));
  for (const Span *Next; (Next = Spans.ahead()) && Next->EndNs > FromNs;)
    if (Next->Thread == Now.Thread)
      FromNs = Next->EndNs;
    else
      Spans.openNext();
  if (Step.Kind == StepKind::CompileWait)
    CompileWaitNs -= Now.TimeNs - FromNs;
  cover(Step, FromNs);

  Sweep::Thread &On = Spans.thread(Now.Thread);
  if (const Span *Slice = On.slice(); Slice && Slice->BeginNs >= Now.TimeNs)
    leaveSlice(Span(*Slice));
}

/// A task of the job that finished just before a resumption. Libraries pass
/// the news on in ways that carry no task.
std::optional<Point> Walk::findFinishedTask(const Span &Resumed) {
  uint64_t ReachNs = reachOf(excess(Now.TimeNs, Resumed.FromNs));
  const Span *Next;
  for (size_t Index = 0;
       (Next = Spans.ahead(Index)) && Next->EndNs + ReachNs > Now.TimeNs;
       ++Index)
    if (Next->Is == Type::Slice && Next->ExtraNs <= Resumed.EndNs + RoundingNs)
      return Point{Next->Thread, Next->EndNs};
  return std::nullopt;
}

/// A coroutine's first suspension does not end the slice that called it.
std::optional<Point> Walk::findOpenSlice(const Span &Resumed) {
  for (const auto &[Number, On] : Spans.busyThreads(Now.TimeNs))
    if (const Span *Slice = On.slice(); Slice && Slice->Task == Resumed.Task) {
      const Span &Top = On.Open.back();
      return Point{Number, Top.isWait() ? Top.BeginNs : Now.TimeNs};
    }
  return std::nullopt;
}

/// A fiber is resumed by one that stops, and not from inside its slice.
std::optional<Point> Walk::findSwitch(const Span &Resumed) {
  const Span *Next;
  for (size_t Index = 0;
       (Next = Spans.ahead(Index)) && Next->EndNs >= Resumed.FromNs &&
       Next->EndNs + ShortestSleepNs > Now.TimeNs;
       ++Index)
    if (Next->Is == Type::Slice && Next->Thread == Now.Thread)
      return Point{Next->Thread, Next->EndNs};
  return std::nullopt;
}

/// The end of the job's own slice that kept this thread from a task which had
/// been queued since then. A callback may have waited for its timer or socket
/// instead, so the thread must have gone straight on to it, or else have been
/// far longer in the job's slices than it has been out of them since.
///
/// The sweep may not see far enough to show that of very short tasks. A crowd
/// of them from the same spawn, on any thread, is then the evidence.
std::optional<Point> Walk::findTaskAhead(const Span &Queued,
                                         uint64_t QueuedNs) {
  constexpr uint64_t BusyPerIdle = 10, Crowd = 500;
  uint64_t ReachNs =
      std::max(ShortestSleepNs, excess(Now.TimeNs, QueuedNs) / BusyPerIdle);
  std::optional<Point> Last, LastSibling;
  uint64_t Siblings = 0, BusyNs = 0, CountedFromNs = Now.TimeNs;
  const Span *Next;
  for (size_t Index = 0;
       (Next = Spans.ahead(Index)) && Next->EndNs > QueuedNs &&
       Next->EndNs + ReachNs > CountedFromNs;
       ++Index) {
    if (Next->Is != Type::Slice)
      continue;
    if (Next->At == Queued.At && !Siblings++)
      LastSibling = {Next->Thread, Next->EndNs};
    if (Siblings == Crowd)
      return Last ? Last : LastSibling;
    if (Next->Thread != Now.Thread || Next->BeginNs >= CountedFromNs)
      continue;
    if (!Last)
      Last = {Now.Thread, Next->EndNs};
    uint64_t EndNs = std::min(Next->EndNs, CountedFromNs);
    CountedFromNs = std::max(Next->BeginNs, QueuedNs);
    BusyNs += EndNs - CountedFromNs;
    uint64_t IdleNs = Now.TimeNs - Last->TimeNs;
    if (IdleNs < ShortestSleepNs || BusyNs >= BusyPerIdle * IdleNs)
      return Last;
  }
  return std::nullopt;
}

void Walk::leaveSlice(const Span &Slice) {
  Spans.openUntil(Now.TimeNs);
  Sweep::Thread &On = Spans.thread(Now.Thread);
  On.prune(Now.TimeNs);
  bool Resumed =
      On.Resumption.EndNs == Slice.BeginNs && On.Resumption.Task == Slice.Task;
  // A job's own task starts at once, on the thread that makes it.
  bool IsJobStart = Slice.FromSpawn && Slice.Task == Job.Number;
  PathStep Gap = {IsJobStart ? StepKind::Run : StepKind::Queued, Slice.Task,
                  Slice.In, Slice.At};
  const records::Site *Await = On.Resumption.At;
  PathStep Suspended = {StepKind::Suspended, Slice.Task, Slice.In,
                        Await ? Await : Slice.At};
  Point From = {Slice.FromThread, Slice.FromNs};

  if (const Span *Outer = On.slice()) {
    bool IsParent = From.Thread == Now.Thread && Outer->BeginNs <= From.TimeNs;
    const Span &Top = On.Open.back();
    // The slice beneath called this one, or resumed it.
    if (!Top.isWait() && (IsParent || Resumed || !Slice.FromSpawn))
      return;
    // The job's last slice here ended within the same tick of the clock.
    if (!Resumed && Outer->EndNs <= Now.TimeNs + RoundingNs)
      return;
    // A thread that takes up its own work as it waits was busy until then.
    if (Top.isWait() && IsParent)
      From.TimeNs = std::max(From.TimeNs, Top.BeginNs);
  }
  if (Resumed) {
    std::optional<Point> Caller =
        Slice.FromSpawn ? findOpenSlice(Slice) : std::nullopt;
    if (Caller || !Slice.FromSpawn) {
      Gap = Suspended;
      std::optional<Point> Cause = Await ? std::nullopt : findSwitch(Slice);
      if (!Cause)
        Cause = findFinishedTask(Slice);
      From = Cause.value_or(Caller.value_or(From));
    } else if (Await && beganBeforeTheLog() &&
               Slice.FromNs + RoundingNs >= Slice.BeginNs) {
      // Its spawn and its earlier slices have been overwritten.
      Gap = Suspended;
      From = findFinishedTask(Slice).value_or(Point{});
    }
  }
  if (Gap.Kind == StepKind::Queued)
    From = findTaskAhead(Slice, From.TimeNs).value_or(From);
  jump(Gap, From);
}

void Walk::run() {
  Spans.beginJob(Job.Number);
  Now.TimeNs = std::max(Job.BeginNs, excess(Job.EndNs, RoundingNs));
  Spans.openUntil(Now.TimeNs);
  const records::Site *Await = Spans.thread(NoThread).Resumption.At;
  if (const Span *Last = Spans.ahead();
      Last && Job.State == records::WorkState::Suspended)
    jump({StepKind::Suspended, Last->Task, Last->In, Await},
         {Last->Thread, Last->EndNs});

  while (Now.TimeNs > Job.BeginNs) {
    Spans.openUntil(Now.TimeNs);
    Sweep::Thread &On = Spans.thread(Now.Thread);
    On.prune(Now.TimeNs);
    if (On.Open.empty()) {
      findThread();
      continue;
    }
    if (!On.compile() && std::exchange(InferredNs, Now.TimeNs) != Now.TimeNs) {
      const Span &Top = On.Open.back();
      if (On.CompileWait.EndNs == Now.TimeNs) {
        if (leaveCompileWait(On.CompileWait, stepIn(On)))
          continue;
      } else if (Top.isWait() && Top.Is != Type::Sleep && !CompileWaitNs &&
                 Top.EndNs <= Now.TimeNs + RoundingNs &&
                 leaveWait(Span(Top), stepIn(On))) {
        continue;
      }
    }
    followThread();
  }
  cover({}, Job.BeginNs);
}

void tasktrail::walkPath(const JobExtent &Job, Sweep &Spans,
                         CompileIndex &Compiles, Path &Into) {
  Walk(Job, Spans, Compiles, Into).run();
}

// Each unfinished job is shown by one of its tasks: one that has the job's
// state and, of those, says the most. A pass over the lanes then collects those
// jobs' spawns, to follow that task up to its job. A log with nothing
// unfinished needs no pass, and one with pending tasks needs two.

#include "reader/native/UnfinishedJobs.h"
#include "reader/Joins.h"
#include "reader/native/AwaitChains.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;
using records::UnfinishedJob;
using records::WorkState;

namespace {

/// For a chain of co_awaits, and for one of spawns. Either may have no bound.
constexpr size_t LongestChain = 64;

/// The task that stands for a job.
struct Witness {
  WorkState State = WorkState::Done;
  /// Of its activity or its outermost coroutine, plus one; or 0.
  uint32_t Index = 0;
  uint64_t Task = 0;
  /// The higher of two in one state is chosen.
  uint64_t Rank = 0;
  /// The earliest time known of the job.
  uint64_t StartNs = UINT64_MAX;
};

struct Origin {
  uint64_t Parent = 0;
  uint32_t Site = 0;
};

template <bool Leftovers, class Function>
struct SpawnVisitor : stored::Visitor {
  static constexpr bool WantsLeftovers = Leftovers;
  Function Visit;
  using Visitor::visit;
  void visit(const stored::Spawn &Read) { Visit(Read); }
};

class Finder {
public:
  Finder(ChunkFile &File, Catalog &Names, Survey &Known, const OpenWork &Open,
         Sink &Into)
      : File(File), Names(Names), Known(Known), Open(Open),
        Chains(Open.Coroutines), Out(Into.channel<UnfinishedJob>()),
        Joined(Into.Joined) {}

  void run();

private:
  template <bool Leftovers, class Function> void forEachSpawn(Function Visit) {
    SpawnVisitor<Leftovers, Function> Pass{{}, Visit};
    stored::visitAll<format::ChunkKind::Lane>(File, Pass);
  }
  void offer(uint64_t Job, Witness Offered);
  void offerRows();
  void offerSpawns();
  void collectOrigins();
  void addStep(UnfinishedJob &To, const SiteEntry *At) const;
  void addSpawns(UnfinishedJob &To, uint64_t Task, uint32_t JobSite);
  void deliver(uint64_t Job, const Witness &Chosen);
  void deliverCompileOfNoJob(const OpenWork::Activity &Of);

  static constexpr unsigned JobsPerPage = 64;
  ChunkFile &File;
  Catalog &Names;
  Survey &Known;
  const OpenWork &Open;
  AwaitChains Chains;
  Channel<UnfinishedJob> Out;
  const Joins *Joined;
  PagedTable<Witness, JobsPerPage> Witnesses{4 << 20};
  /// By task.
  PagedTable<Origin, 64> Origins{4 << 20};
};

} // namespace

void Finder::offer(uint64_t Job, Witness Offered) {
  if (!Job || (Job < File.header().FirstJob && !Names.Jobs.find(Job)))
    return;
  Witness &Chosen = Witnesses[Job];
  Chosen.StartNs = Offered.StartNs = std::min(Chosen.StartNs, Offered.StartNs);
  if (std::tie(Offered.State, Chosen.Rank) <
      std::tie(Chosen.State, Offered.Rank))
    Chosen = Offered;
}

void Finder::offerRows() {
  // The latest wait or compile is likelier to be the cause of the others.
  for (auto [Index, Each] : enumerate(Open.Activities))
    offer(Each.Job, {Each.State, uint32_t(Index + 1), Each.Task,
                     Each.Inside.empty() ? 0 : Each.Inside.back().StartNs + 1,
                     Each.StartNs});
  for (auto [Index, Row] : enumerate(Open.Coroutines))
    offer(Row.job(), {WorkState::Suspended, uint32_t(Index + 1), Row.task(),
                      Chains.length(Index) + uint64_t(1)});
  for (const auto &[Job, Held] : Open.HeldJobs)
    offer(Job, {WorkState::Suspended, 0, Held.Task, 0, Held.StartNs});
}

/// Pending tasks, and running ones that have no row, as in format 1.
void Finder::offerSpawns() {
  DenseSet<uint64_t> WithoutRow;
  for (const OpenSlice &Each : Known.Open)
    if (Open.stateOfTask(Each.Task) > WorkState::Blocked &&
        !Names.endedWithProcess(Each.Task))
      WithoutRow.insert(Each.Task);
  if (WithoutRow.empty() && !Known.Unstarted.any())
    return;
  forEachSpawn</*Leftovers=*/false>([&](const stored::Spawn &Read) {
    if (!Names.jobOf(Read.Task, Read.Job))
      return;
    if (!WithoutRow.empty() && WithoutRow.contains(Read.Task))
      offer(Read.Job, {WorkState::Running, 0, Read.Task});
    else if (Known.Unstarted.contains(Read.Task) &&
             Open.mayBePending(Read.Stage))
      offer(Read.Job, {WorkState::Pending, 0, Read.Task, ~Read.Ticks});
  });
}

void Finder::collectOrigins() {
  forEachSpawn</*Leftovers=*/true>([&](const stored::Spawn &Read) {
    const Witness *Of = Witnesses.find(Read.Job);
    if (!Of || Of->State == WorkState::Done)
      return;
    if (uint64_t TimeNs = File.timeOf(Read.Ticks); TimeNs < Of->StartNs)
      Witnesses[Read.Job].StartNs = TimeNs;
    Origins[Read.Task] = {Read.Parent, Read.Site};
  });
}

void Finder::addStep(UnfinishedJob &To, const SiteEntry *At) const {
  if (!At)
    return;
  switch (At->Kind) {
  case SiteKind::Wait:
    return To.Steps.push_back({"wait", At, At->Rule});
  case SiteKind::Compile:
    return To.Steps.push_back({"compile", At, At->Rule});
  case SiteKind::CompileWait:
    return To.Steps.push_back({"compile_wait", At, At->Rule});
  case SiteKind::Await:
    return To.Steps.push_back({"await", At, ""});
  case SiteKind::Job:
    return To.Steps.push_back({"job", At, ""});
  default:
    return To.Steps.push_back({"spawn", At, ""});
  }
}

/// A loop of callbacks is shown once.
void Finder::addSpawns(UnfinishedJob &To, uint64_t Task, uint32_t JobSite) {
  SmallPtrSet<const SiteEntry *, 8> Seen;
  // A part's chain goes on in another log, so here it ends where it can.
  uint64_t Own = To.Task.Process == Names.Proc->Index ? To.Task.Number : 0;
  for (size_t Left = LongestChain; Left && Task != Own; --Left) {
    const Origin *From = Origins.find(Task);
    if (!From || !From->Site)
      break;
    if (const SiteEntry *At = Names.site(From->Site); Seen.insert(At).second)
      addStep(To, At);
    Task = From->Parent;
  }
  const Origin *OfJob = Origins.find(Own);
  const SiteEntry *At =
      Names.site(OfJob && OfJob->Site ? OfJob->Site : JobSite);
  if (!Seen.contains(At))
    addStep(To, At);
}

void Finder::deliver(uint64_t Job, const Witness &Chosen) {
  std::optional<JobNames::Start> Early = Names.Jobs.overwrittenStart(Job);
  const records::JobRef *Named = Names.Jobs.find(Job);
  UnfinishedJob Given;
  static_cast<records::Record &>(Given) = {
      Names.Proc, Named ? Named->Task : records::Id(),
      Named ? Named : &JobNames::Nameless,
      std::min({Chosen.StartNs, Open.EndNs, Early ? Early->Ns : UINT64_MAX})};
  Given.State = Chosen.State;
  Given.AgeNs = Open.EndNs - Given.TimeNs;
  if (Chosen.Index && Chosen.State == WorkState::Suspended) {
    std::vector<uint32_t> Sites = Chains.sites(Chosen.Index - 1);
    for (uint32_t Site : ArrayRef(Sites).take_front(LongestChain))
      addStep(Given, Names.site(Site));
  } else if (Chosen.Index) {
    for (const auto &Inner : reverse(Open.Activities[Chosen.Index - 1].Inside))
      addStep(Given, Inner.At);
  }
  addSpawns(Given, Chosen.Task,
            Early ? Early->Site : Open.HeldJobs.lookup(Job).Site);
  if (!Joined || Joined->complete(Given, Job))
    Out(Given);
}

void Finder::deliverCompileOfNoJob(const OpenWork::Activity &Of) {
  auto Compile = find_if(Of.Inside, [](const OpenWork::Scope &Each) {
    return Each.At->Kind == SiteKind::Compile;
  });
  if (Compile == Of.Inside.end())
    return;
  UnfinishedJob Given;
  static_cast<records::Record &>(Given) = {
      Names.Proc, Names.task(Of.Task), nullptr,
      std::min(Compile->StartNs, Open.EndNs)};
  Given.State = Of.State;
  Given.AgeNs = Open.EndNs - Given.TimeNs;
  for (const OpenWork::Scope &Inner : reverse(Of.Inside))
    addStep(Given, Inner.At);
  Out(Given);
}

void Finder::run() {
  offerRows();
  offerSpawns();
  std::vector<uint64_t> Pages = Witnesses.pages();
  if (!Pages.empty())
    collectOrigins();
  for (uint64_t Page : Pages)
    for (uint64_t Job = Page * JobsPerPage, End = Job + JobsPerPage; Job != End;
         ++Job)
      if (Witness Chosen = *Witnesses.find(Job);
          Chosen.State != WorkState::Done)
        deliver(Job, Chosen);
  for (const OpenWork::Activity &Each : Open.Activities)
    if (!Each.Job)
      deliverCompileOfNoJob(Each);
}

void native::deliverUnfinishedJobs(ChunkFile &File, Catalog &Names,
                                   Survey &Known, const OpenWork &Open,
                                   Sink &Into) {
  Finder(File, Names, Known, Open, Into).run();
}

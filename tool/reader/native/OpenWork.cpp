// Rows serve for this, and not records, since they are there however long ago
// the work began and however full the log is.

#include "reader/native/OpenWork.h"
#include "reader/native/Rows.h"
#include "support/Excess.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;
using records::WorkState;

void OpenWork::readThread(ChunkFile &File, Catalog &Names,
                          const ThreadState &Thread) {
  size_t First = Activities.size();
  for (auto [Depth, Row] : enumerate(Thread.Open)) {
    uint64_t StartNs = File.timeOf(Row.StartTicks);
    if (!Row.Site || Activities.size() == First ||
        Activities.back().Task != Row.task())
      Activities.push_back(
          {Row.task(), Row.job(), StartNs, Thread.Thread.System});
    const SiteEntry *At = Names.site(Row.Site);
    if (!At)
      continue;
    uint64_t OwnUntil = EndNs;
    for (const format::ScopeRow &Inner : drop_begin(Thread.Open, Depth + 1))
      if (const SiteEntry *Of = Names.site(Inner.Site);
          !Of || Of->Kind == SiteKind::Compile)
        OwnUntil = std::min(OwnUntil, File.timeOf(Inner.StartTicks));
    uint64_t Own =
        excess(OwnUntil, StartNs + File.nanoseconds(Row.NestedTicks));
    Activities.back().Inside.push_back(
        {At, StartNs, At->Kind == SiteKind::Wait ? Own : 0});
  }
}

/// A call that may wait for a compile is taken to do so while another thread
/// compiles with its engine.
void OpenWork::findBlocked() {
  DenseSet<StringRef> BusyEngines;
  for (const Activity &Each : Activities)
    for (const Scope &Open : Each.Inside)
      if (Open.At->Kind == SiteKind::Compile)
        BusyEngines.insert(Open.At->Rule);
  for (Activity &Each : Activities) {
    const SiteEntry *At = Each.Inside.empty() ? nullptr : Each.Inside.back().At;
    if (At &&
        (At->Kind == SiteKind::Wait ||
         (At->Kind == SiteKind::CompileWait && BusyEngines.contains(At->Rule))))
      Each.State = WorkState::Blocked;
  }
}

void OpenWork::findStagesBehind(ChunkFile &File) {
  DenseMap<uint32_t, uint64_t> Spawned, Started;
  forEachRow<format::StageRow>(File,
                               [&](const format::StageRow &Row, uint32_t) {
                                 Spawned[Row.Stage] += Row.Spawned;
                                 Started[Row.Stage] += Row.Started;
                                 return true;
                               });
  for (auto [Stage, Count] : Spawned)
    if (Count > Started[Stage])
      StagesBehind.insert(Stage);
}

void OpenWork::note(uint64_t Task, uint64_t Job, WorkState State) {
  for (auto [Table, Number] : {std::pair(&Tasks, Task), {&Jobs, Job}})
    if (Number) {
      WorkState &Known = Table->try_emplace(Number, State).first->second;
      Known = std::min(Known, State);
    }
}

OpenWork::OpenWork(ChunkFile &File, Catalog &Names, const Survey &Known)
    : EndNs(Known.Counts.EndNs), Lossy(File.lossy()) {
  for (const auto &[Lane, Thread] : readThreadStates(File))
    readThread(File, Names, Thread);
  // Rows are sealed at exit, and the records may show that a slice ended later.
  if (File.ended()) {
    DenseSet<uint64_t> StillOpen = {0};
    for (const OpenSlice &Open : Known.Open)
      StillOpen.insert(Open.Task);
    erase_if(Activities,
             [&](const Activity &Each) { return !StillOpen.count(Each.Task); });
  }
  erase_if(Activities, [&](const Activity &Each) {
    return Names.endedWithProcess(Each.Task);
  });
  findBlocked();
  for (const Activity &Each : Activities) {
    note(Each.Task, Each.Job, Each.State);
    for (const Scope &Open : Each.Inside)
      Blocked[Each.Task] += Open.BlockedNs;
  }

  forEachRow<format::CoroutineRow>(
      File, [&](const format::CoroutineRow &Row, uint32_t) {
        if (Row.Site >> 31)
          return false;
        if (Row.Frame) {
          Coroutines.push_back(Row);
          note(Row.task(), Row.job(), WorkState::Suspended);
        }
        return true;
      });
  sort(Coroutines,
       [](const auto &A, const auto &B) { return A.Frame < B.Frame; });

  forEachRow<format::JobRow>(File, [&](const format::JobRow &Row, uint32_t) {
    if ((Row.Job | Row.Task) >> 62 || Row.Site >> 31)
      return false;
    if (!Row.Job)
      return true;
    HeldJobs[Row.Job] = {Row.Task, File.timeOf(Row.StartTicks), Row.Site};
    // It is open and on no thread, as on a fiber that has been switched out.
    if (!Jobs.contains(Row.Job))
      note(Row.Task, Row.Job, WorkState::Suspended);
    return true;
  });
  if (Lossy)
    findStagesBehind(File);
}

void OpenWork::deliverWaits(Catalog &Names, Sink &Into,
                            function_ref<bool(uint64_t)> IsWanted) const {
  Channel<records::Wait> Waits = Into.channel<records::Wait>();
  for (const Activity &Each : Activities)
    for (const Scope &Open : Each.Inside)
      if (Waits && Open.At->Kind == SiteKind::Wait &&
          (!IsWanted || IsWanted(Each.Job)))
        Waits({{Names.Proc, Names.task(Each.Task), Names.Jobs.find(Each.Job),
                Open.StartNs},
               Open.At->Rule,
               Open.At,
               Each.Thread,
               excess(EndNs, Open.StartNs),
               Open.BlockedNs,
               /*Running=*/true});
}

// A job's name is in a Jobs chunk or, in format 1, among its lane's records. A
// job that is still open has a row too, which serves if its record is gone.
//
// Most commands ask for jobs in nearly the order of their numbers. So a chunk
// is read only when one of its jobs is asked for, and the table is emptied now
// and then, which keeps it in the processor's cache and out of a temporary
// file.

#include "reader/native/JobNames.h"
#include "internal/trace_context.h"
#include "reader/native/Catalog.h"
#include "reader/native/Decoder.h"
#include "reader/native/JobDetails.h"
#include "reader/native/Rows.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;
using format::ChunkKind;

const records::JobRef JobNames::Nameless = {{}, "(name lost)"};

class JobNames::Loader : public stored::Visitor {
public:
  static constexpr bool WantsLeftovers = true;
  explicit Loader(JobNames &To) : To(To) {}

  void run() {
    To.Loaded = true;
    if (!To.Names.Details &&
        any_of(make_second_range(To.Names.sites()), [](const SiteEntry *At) {
          return At->Kind == SiteKind::JobDetail;
        }))
      To.Names.Details = std::make_shared<JobDetails>(To.File);
    if (!To.File.ended() || To.File.lossy() || To.File.wrapped())
      readRows();
    for (auto [Index, Each] : enumerate(To.File.chunks())) {
      if (Each.Kind != ChunkKind::Jobs)
        continue;
      if (isDeferred(Each))
        To.Deferred.add(Index, Each.Summary->Jobs.Least,
                        Each.Summary->Jobs.Greatest);
      else
        To.Undeferred.push_back(Index);
    }
    addUndeferred();
  }

  void addChunk(size_t Index) {
    stored::visitChunk<ChunkKind::Jobs>(To.File, Index, To.ChunkBytes, *this);
  }

  void addUndeferred() {
    // Rows come first, so that a record, which has the whole name, wins.
    for (const format::JobRow &Row : To.Rows) {
      StartTicks = Row.StartTicks;
      add(Row.Job, Row.Task, Row.Site, nameIn(Row), {});
    }
    for (size_t Index : To.Undeferred)
      addChunk(Index);
    if (!To.File.format1())
      return;
    To.File.forEach(
        ChunkKind::Lane, [&](const Chunk &From, std::string_view Bytes) {
          LatestSpawn = &LatestSpawns[From.Lane];
          return stored::decode<ChunkKind::Lane>(From, Bytes, *this).Sound;
        });
  }

  using Visitor::visit;
  void visit(const stored::Spawn &Read) { *LatestSpawn = Read; }
  void visit(const stored::Format1Job &Read) {
    bool Follows = LatestSpawn->Task == Read.Task;
    add(Read.Job, Read.Task, Follows ? LatestSpawn->Site : 0, Read.Name, {});
  }
  void visit(const stored::Job &Read) {
    StartTicks = Read.Ticks;
    if (Read.Group.Cut)
      add(Read.Job, Read.Task, Read.Site, Read.Name, Read.Group.marked(),
          Read.Trace.Bytes);
    else
      add(Read.Job, Read.Task, Read.Site, Read.Name, Read.Group.Bytes,
          Read.Trace.Bytes);
  }

  static constexpr size_t MostSelected = 1 << 20;
  const Selection *Query = nullptr;
  bool OnlySelected = false;
  std::vector<uint64_t> Selected;

private:
  /// A ring that may still be written must be read before it is overwritten.
  bool isDeferred(const Chunk &Of) const {
    return Of.Summary && !Query &&
           (!To.File.isRing() || To.Names.Proc->isEndKnown());
  }

  void readRows() {
    forEachRow<format::JobRow>(
        To.File, [&](const format::JobRow &Row, uint32_t) {
          if ((Row.Job | Row.Task) >> 62 || Row.Site >> 31)
            return false;
          if (Row.Job)
            To.Rows.push_back(Row);
          return true;
        });
  }

  void add(uint64_t Job, uint64_t Task, uint32_t Site, const Text &Name,
           std::string_view Group, std::string_view Trace = {}) {
    if (Name.Null || Name.Cut)
      add(Job, Task, Site, Name.marked(), Group, Trace);
    else
      add(Job, Task, Site, Name.Bytes, Group, Trace);
  }

  LLVM_ATTRIBUTE_NOINLINE void add(uint64_t Job, uint64_t Task, uint32_t Site,
                                   std::string_view Name,
                                   std::string_view Group,
                                   std::string_view Trace = {}) {
    if (!Job || Job < To.File.header().FirstJob ||
        (To.Into.Joined && To.findJoined(Job)))
      return;
    if (To.Names.Details)
      To.Names.Details->rename(Job, Name, Group);
    if (Query) {
      records::JobRef Described =
          To.describe(Job, Task, Site, Name, Group, Trace);
      bool Kept = Query->keepsJob(&Described);
      if (Kept && Selected.size() != MostSelected)
        Selected.push_back(Job);
      if (!Kept && OnlySelected)
        return;
    }
    ++To.Added;
    To.Entries[Job] = {Task,           To.Texts.addText(Name), Site,      true,
                       !Group.empty(), !Trace.empty(),         StartTicks};
    if (!Group.empty())
      To.Texts.addText(Group);
    if (!Trace.empty())
      To.Texts.addText(Trace);
  }

  JobNames &To;
  /// Of the job that is being added.
  uint64_t StartTicks = 0;
  std::map<uint32_t, stored::Spawn> LatestSpawns;
  stored::Spawn *LatestSpawn = nullptr;
};

std::optional<std::vector<uint64_t>> JobNames::select(const Selection &Query,
                                                      bool OnlyThose) {
  Loader Pass(*this);
  Pass.Query = &Query;
  Pass.OnlySelected = OnlyThose;
  Pass.run();
  if (Pass.Selected.size() == Loader::MostSelected)
    return std::nullopt;
  if (Into.Joined)
    Into.Joined->forEachPart(Names.Proc->Index,
                             [&](uint64_t Number, const records::JobRef &Home) {
                               if (Query.keepsJob(&Home))
                                 Pass.Selected.push_back(Number);
                             });
  llvm::sort(Pass.Selected);
  return std::move(Pass.Selected);
}

LLVM_ATTRIBUTE_NOINLINE void JobNames::load(uint64_t Number) {
  constexpr uint64_t FewestToForget = 16384;
  Loader Pass(*this);
  // Names that were seldom asked for are kept, so that in whatever order jobs
  // come, reading theirs again costs little for each lookup.
  if (!Loaded) {
    Pass.run();
  } else if (Added >= FewestToForget && Lookups >= Added / 4 * 3) {
    Entries.clear();
    Texts.clear();
    Added = Lookups = 0;
    Deferred.putBack();
    Pass.addUndeferred();
  }
  Deferred.take(Number, [&](size_t Index) { Pass.addChunk(Index); });
}

LLVM_ATTRIBUTE_ALWAYS_INLINE const JobNames::Entry *
JobNames::entryOf(uint64_t Number) {
  if (LLVM_UNLIKELY(!Loaded || !Deferred.covers(Number)))
    load(Number);
  ++Lookups;
  const Entry *Found = Entries.find(Number);
  return Found && Found->Known ? Found : nullptr;
}

const records::JobRef *JobNames::findJoined(uint64_t Number) {
  Joins::Key Job(Names.Proc->Index, Number);
  if (Into.Joined->phase() != Joins::Phase::Parts)
    return Into.Joined->homeOf(Job);
  return Number < File.header().FirstJob ? Into.Joined->inherit(Job) : nullptr;
}

bool JobNames::has(uint64_t Number) {
  bool SumsParts = Into.Joined && Into.Joined->phase() == Joins::Phase::Parts;
  return Number && ((SumsParts && findJoined(Number)) || entryOf(Number));
}

std::optional<JobNames::Start> JobNames::overwrittenStart(uint64_t Number) {
  const Entry *Found = File.wrapped() ? entryOf(Number) : nullptr;
  if (!Found || !File.isOverwritten(Found->StartTicks))
    return std::nullopt;
  return Start{File.timeOf(Found->StartTicks), Found->Site};
}

static records::Trace traceOf(uint64_t LogId, uint64_t Job,
                              std::string_view Stored) {
  using format::TraceContext;
  if (!LogId)
    return {};
  uint64_t Span = format::spanOfJob(LogId, Job);
  TraceContext Caller = {LogId, Span, 0, 0};
  if (Stored.size() >= format::StoredTraceSize)
    std::memcpy(&Caller, Stored.data(), format::StoredTraceSize);
  return {Caller.High,
          Caller.Low,
          Span,
          Caller.Span,
          bool(Caller.Flags & TraceContext::Joined),
          bool(Caller.Flags & TraceContext::Remote)};
}

records::JobRef JobNames::describe(uint64_t Job, uint64_t Task, uint32_t Site,
                                   std::string_view Name,
                                   std::string_view Group,
                                   std::string_view Trace) {
  if (const SiteEntry *At = Names.site(Site); At && Group.empty())
    Group = At->Rule == "tasktrail::Job" && !At->Function.empty() ? At->Function
                                                                  : At->Rule;
  return {Names.task(Task), Name, Group,
          traceOf(File.header().Identity.Id, Job, Trace)};
}

const records::JobRef *JobNames::findAnother(uint64_t Number) {
  if (Followed)
    return Followed(Number);
  if (const records::JobRef *Home = Into.Joined ? findJoined(Number) : nullptr)
    return Home;
  auto Remember = [&](const records::JobRef *Job) {
    LatestNumber = Number;
    return Latest = Job;
  };
  auto &Pair = Recents[Number % Recents.size()];
  if (Into.keepsPointers()) {
    if (const records::JobRef *Known = Kept.lookup(Number))
      return Remember(Known);
  } else {
    for (const Recent &Each : Pair)
      if (Each.Number == Number)
        return Remember(&Each.Job);
  }
  const Entry *Found = entryOf(Number);
  if (!Found)
    return File.wrapped() && Number >= File.header().FirstJob ? &Nameless
                                                              : nullptr;

  Recent &Slot = Pair[&Pair[0].Job == Latest];
  uint64_t Next = Texts.text(Found->Name, Slot.Name);
  Slot.Group.clear();
  if (Found->HasGroup)
    Next = Texts.text(Next, Slot.Group);
  std::string Trace;
  if (Found->HasTrace)
    Texts.text(Next, Trace);
  Slot.Job =
      describe(Number, Found->Task, Found->Site, Slot.Name, Slot.Group, Trace);
  Slot.Number = Number;
  if (!Into.keepsPointers())
    return Remember(&Slot.Job);
  Slot.Job.Name = Into.save(Slot.Name);
  if (Found->HasGroup)
    Slot.Job.Group = Into.save(Slot.Group);
  return Remember(Kept[Number] = &Into.make<records::JobRef>(Slot.Job));
}

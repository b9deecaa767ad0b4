// An add's state depends on all that follows it, so adds are held until the
// last Registry chunk has been replayed.

#include "reader/native/Registries.h"
#include "reader/native/LaneRecords.h"
#include <deque>

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;
using format::Tag;
using State = records::Registration::State;
using Winner = records::Duplicate::Winner;

namespace {

struct Add {
  records::Registration Record;
  uint64_t Job = 0;
  /// The next of the same key that is active too.
  Add *AlsoActive = nullptr;
};

struct Collision {
  const Add *First, *Second;
  Winner Kept;
};

class Replay {
public:
  Replay(ChunkFile &File, Catalog &Names, Sink &Into, records::Census &Counts)
      : File(File), Names(Names), Into(Into), Counts(Counts),
        Registrations(Into.channel<records::Registration>()),
        Duplicates(Into.channel<records::Duplicate>()) {}

  bool readChunk(const Chunk &From, std::string_view Bytes);
  void deliver();

private:
  struct Change {
    uint64_t Ticks = 0, Instance = 0, Task = 0, Job = 0;
    const SiteEntry *At = nullptr;
    uint32_t Stack = 0;
    Text Key;
  };
  /// The objects that one name stands for.
  struct Registry {
    uint32_t Instances = 0;
    /// By the log's number for the object.
    std::map<uint64_t, uint32_t> Current;
  };

  uint32_t instanceOf(const Change &Read);
  Add *&activeOf(const Change &Read, uint32_t Instance);
  void add(const Change &Read);
  void collide(Add *&Active, Add &Added, DuplicatePolicy Policy);
  void remove(const Change &Read);

  ChunkFile &File;
  Catalog &Names;
  Sink &Into;
  records::Census &Counts;
  Channel<records::Registration> Registrations;
  Channel<records::Duplicate> Duplicates;
  std::deque<Add> Adds;
  std::vector<Collision> Collisions;
  StringMap<Registry> Registries;
  /// The earliest active add of each key.
  StringMap<Add *, BumpPtrAllocator> Active;
  std::string Identity;
};

} // namespace

uint32_t Replay::instanceOf(const Change &Read) {
  if (!Read.Instance || !Read.At)
    return 0;
  Registry &Named = Registries[Read.At->Rule];
  uint32_t &Number = Named.Current[Read.Instance];
  if (!Number)
    Number = ++Named.Instances;
  return Number;
}

Add *&Replay::activeOf(const Change &Read, uint32_t Instance) {
  uint64_t Numbers[] = {Instance, Read.At->Rule.size(), Read.Key.FullSize,
                        Read.Key.Hash};
  Identity.assign(reinterpret_cast<const char *>(Numbers), sizeof(Numbers));
  Identity.append(Read.At->Rule).append(Read.Key.Bytes);
  return Active[Identity];
}

void Replay::collide(Add *&Earlier, Add &Added, DuplicatePolicy Policy) {
  switch (Policy) {
  case DuplicatePolicy::LastWins:
    Collisions.push_back({Earlier, &Added, Winner::Second});
    for (Add *Each = Earlier; Each; Each = Each->AlsoActive)
      Each->Record.Final = State::Shadowed;
    Earlier = &Added;
    return;
  case DuplicatePolicy::FirstWins:
  case DuplicatePolicy::Fatal:
    Collisions.push_back(
        {Earlier, &Added,
         Policy == DuplicatePolicy::Fatal ? Winner::None : Winner::First});
    Added.Record.Final = State::Shadowed;
    return;
  case DuplicatePolicy::Both:
    Collisions.push_back({Earlier, &Added, Winner::Both});
    [[fallthrough]];
  case DuplicatePolicy::Allowed:
    Added.AlsoActive = std::exchange(Earlier->AlsoActive, &Added);
  }
}

void Replay::add(const Change &Read) {
  ++Counts.Registrations;
  bool Comparable = Read.At && !Read.Key.Null;
  if (!Registrations && !(Duplicates && Comparable &&
                          Read.At->Policy != DuplicatePolicy::Allowed))
    return;

  Add &Added = Adds.emplace_back();
  Added.Job = Read.Job;
  records::Registration &Record = Added.Record;
  static_cast<records::Record &>(Record) =
      Names.record(Read.Task, 0, Read.Ticks);
  Record.At = Read.At;
  Record.Registry = Read.At ? Read.At->Rule : std::string_view();
  if (!Read.Key.Null)
    Record.Key = Into.save(Read.Key.Bytes);
  Record.KeyCut = Read.Key.Cut;
  Record.KeyHash = Read.Key.Hash;
  Record.Instance = instanceOf(Read);
  Record.Callers = Names.callers(Read.Stack);
  if (!Comparable)
    return;
  if (Add *&Earlier = activeOf(Read, Record.Instance))
    collide(Earlier, Added, Read.At->Policy);
  else
    Earlier = &Added;
}

void Replay::remove(const Change &Read) {
  if (!Read.At || Read.Key.Null || Adds.empty())
    return;
  Add *Each = std::exchange(activeOf(Read, instanceOf(Read)), nullptr);
  for (; Each; Each = Each->AlsoActive)
    Each->Record.Final = State::Removed;
}

bool Replay::readChunk(const Chunk &From, std::string_view Bytes) {
  Cursor In(Bytes);
  Change Read;
  Read.Ticks = From.BaseTicks;
  while (!In.atEnd()) {
    auto Kind = Tag(In.tag());
    if (Kind != Tag::Add && Kind != Tag::Remove && Kind != Tag::Reset)
      return false;
    Read.Ticks += In.number();
    Read.At = Names.site(In.small());
    if (Kind != Tag::Reset)
      Read.Stack = In.small();
    Read.Instance = In.plusDifference(Read.Instance);
    if (Kind != Tag::Reset) {
      Read.Task = In.idAfter(Read.Task);
      Read.Job = In.idAfter(Read.Job);
      Read.Key = In.text();
    }
    if (!In.ok())
      return false;

    ++Counts.Records;
    Counts.EndNs = std::max(Counts.EndNs, File.timeOf(Read.Ticks));
    if (Kind == Tag::Add)
      add(Read);
    else if (Kind == Tag::Remove)
      remove(Read);
    // Its adds keep their state: a static registry is destroyed at exit.
    else if (Read.At)
      Registries[Read.At->Rule].Current.erase(Read.Instance);
  }
  return true;
}

void Replay::deliver() {
  DenseSet<uint64_t> Jobs;
  if (Registrations)
    for (const Add &Each : Adds)
      Jobs.insert(Each.Job);
  for (const Collision &Each : Collisions) {
    Jobs.insert(Each.First->Job);
    Jobs.insert(Each.Second->Job);
  }
  findJobs(File, Names, Jobs);

  for (Add &Each : Adds) {
    Each.Record.Job = Names.job(Each.Job);
    Registrations(Each.Record);
  }
  for (const Collision &Each : Collisions)
    Duplicates({Each.First->Record, Each.Second->Record, Each.Kept});
}

void native::deliverRegistrations(ChunkFile &File, Catalog &Names, Sink &Into,
                                  records::Census &Counts) {
  Replay Registries(File, Names, Into, Counts);
  File.forEach(format::ChunkKind::Registry,
               [&](const Chunk &From, std::string_view Bytes) {
                 return Registries.readChunk(From, Bytes);
               });
  Registries.deliver();
}

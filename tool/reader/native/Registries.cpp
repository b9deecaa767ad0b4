// What became of an add depends on all the later changes to its key, and a log
// may have more keys than fit in memory. So the registries are read twice.
//
// The first pass notes each change under a hash of its key. Sorting brings each
// key's changes together, and replaying those gives an outcome for the few adds
// that were shadowed, removed or duplicated. The second pass delivers every add
// with its outcomes, which have been sorted back into the order of the log.

#include "reader/native/Registries.h"
#include "internal/duplicates.h"
#include "reader/native/Decoder.h"
#include "support/Pack.h"
#include "support/Spill.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;
using State = records::Registration::State;
using Winner = records::Duplicate::Winner;

namespace {

/// An add or a remove. Changes are numbered in the order of the log.
struct Change {
  uint64_t KeyHash[2];
  uint64_t Number : 56;
  DuplicatePolicy Policy : 7;
  bool IsRemove : 1;

  bool hasKeyOf(const Change &Other) const {
    return KeyHash[0] == Other.KeyHash[0] && KeyHash[1] == Other.KeyHash[1];
  }
  bool operator<(const Change &Other) const {
    return std::tuple(KeyHash[0], KeyHash[1], Number) <
           std::tuple(Other.KeyHash[0], Other.KeyHash[1], Other.Number);
  }
};

struct Outcome {
  uint64_t Add;
  /// The later add of a duplicate that this one is a side of, or else 0.
  uint64_t Second;
  /// Only without a Second.
  State Final;

  /// An add's state comes before its duplicates, which repeat it.
  bool operator<(const Outcome &Other) const {
    return std::tie(Add, Second) < std::tie(Other.Add, Other.Second);
  }
};

/// Numbers the changes and the registries' instances, alike in both passes.
template <class Pass> class Numbering : public stored::Visitor {
public:
  Numbering(Catalog &Names, Pass &Next) : Names(Names), Next(Next) {}

  void visit(const stored::Add &Read) {
    const SiteEntry *At = Names.site(Read.Site);
    Next.add(++Changes, Read, At, instanceOf(At, Read.Instance));
  }
  void visit(const stored::Remove &Read) {
    const SiteEntry *At = Names.site(Read.Site);
    if (Changes)
      Next.remove(++Changes, Read, At, instanceOf(At, Read.Instance));
  }
  /// Its adds keep their state: a static registry is destroyed at exit.
  void visit(const stored::Reset &Read) {
    if (const SiteEntry *At = Names.site(Read.Site))
      Registries[At->Rule].Current.erase(Read.Instance);
  }

private:
  /// The objects that one name stands for.
  struct Registry {
    uint32_t Instances = 0;
    /// By the log's number for the object.
    std::map<uint64_t, uint32_t> Current;
  };

  uint32_t instanceOf(const SiteEntry *At, uint64_t Logged) {
    if (!Logged || !At || !Next.needsInstances())
      return 0;
    Registry &Named = Registries[At->Rule];
    uint32_t &Number = Named.Current[Logged];
    if (!Number)
      Number = ++Named.Instances;
    return Number;
  }

  Catalog &Names;
  Pass &Next;
  uint64_t Changes = 0;
  StringMap<Registry> Registries;
};

template <class Pass>
stored::Decoded readChanges(ChunkFile &File, Catalog &Names, Pass &Next) {
  Numbering<Pass> Visitor(Names, Next);
  return stored::visitAll<format::ChunkKind::Registry>(File, Visitor);
}

/// The first pass.
class Collector {
public:
  explicit Collector(const Sink &Into)
      : States(Into.wants<records::Registration>()),
        Duplicates(Into.wants<records::Duplicate>()) {}

  bool needsInstances() const { return States || Duplicates; }
  void add(uint64_t Number, const stored::Add &Read, const SiteEntry *At,
           uint32_t Instance) {
    ++Adds;
    note(Number, At, Instance, Read.Key, /*IsRemove=*/false);
  }
  void remove(uint64_t Number, const stored::Remove &Read, const SiteEntry *At,
              uint32_t Instance) {
    note(Number, At, Instance, Read.Key, /*IsRemove=*/true);
  }

  void replay(Sorter<Outcome> &Outcomes);

  uint64_t Adds = 0;

private:
  LLVM_ATTRIBUTE_NOINLINE void note(uint64_t Number, const SiteEntry *At,
                                    uint32_t Instance, const Text &Key,
                                    bool IsRemove);

  bool States, Duplicates;
  Packer Identity;
  Sorter<Change> Changes;
};

/// The second pass.
class Deliverer {
public:
  Deliverer(Catalog &Names, Sink &Into, Sorter<Outcome> &Outcomes)
      : Names(Names), Into(Into), Outcomes(Outcomes), Next(Outcomes.next()),
        Registrations(Into.channel<records::Registration>()) {}

  static bool needsInstances() { return true; }
  LLVM_ATTRIBUTE_NOINLINE void add(uint64_t Number, const stored::Add &Read,
                                   const SiteEntry *At, uint32_t Instance);
  void remove(uint64_t, const stored::Remove &, const SiteEntry *, uint32_t) {}
  void deliverDuplicates();

private:
  void finish(records::Registration &Record, uint64_t Job);

  Catalog &Names;
  Sink &Into;
  Sorter<Outcome> &Outcomes;
  const Outcome *Next;
  Channel<records::Registration> Registrations;
  /// Both sides of each duplicate, by the number of the second.
  RecordSorter Sides;
  Packer SideKey, Side;
};

} // namespace

void Collector::note(uint64_t Number, const SiteEntry *At, uint32_t Instance,
                     const Text &Key, bool IsRemove) {
  // A null key is nobody's duplicate.
  if (!At || Key.Null ||
      !(States || (Duplicates && reportsDuplicate(At->Policy))))
    return;
  Identity.clear().number(Instance).number(Key.FullSize).number(Key.Hash);
  Identity.text(At->Rule).text(Key.Bytes);
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Identity.Bytes));
  Changes.add({{Hash.high64, Hash.low64}, Number, At->Policy, IsRemove});
}

void Collector::replay(Sorter<Outcome> &Outcomes) {
  // The active adds of the current key: the earliest, and then the others.
  uint64_t Earliest = 0, Others = 0;
  SpillVector<uint64_t> Later(1 << 20);
  auto EndActive = [&](State Final) {
    if (Earliest)
      Outcomes.add({std::exchange(Earliest, 0), 0, Final});
    while (Others)
      Outcomes.add({Later.get(--Others), 0, Final});
  };

  Change Previous = {};
  while (const Change *Each = Changes.next()) {
    if (!Each->hasKeyOf(Previous))
      Earliest = Others = 0;
    Previous = *Each;
    uint64_t Number = Each->Number;
    if (Each->IsRemove) {
      EndActive(State::Removed);
      continue;
    }
    if (Earliest && Duplicates && reportsDuplicate(Each->Policy))
      for (uint64_t Add : {Earliest, Number})
        Outcomes.add({Add, Number, State::Active});
    if (shadowsEarlier(Each->Policy))
      EndActive(State::Shadowed);
    if (!Earliest)
      Earliest = Number;
    else if (shadowsAdded(Each->Policy))
      Outcomes.add({Number, 0, State::Shadowed});
    else
      Later.set(Others++, Number);
  }
}

void Deliverer::finish(records::Registration &Record, uint64_t Job) {
  Record.Job = Names.Jobs.find(Names.jobOf(Record.Task.Number, Job));
  if (Record.Key && Into.keepsPointers())
    Record.Key = Into.save(*Record.Key);
}

void Deliverer::add(uint64_t Number, const stored::Add &Read,
                    const SiteEntry *At, uint32_t Instance) {
  if (!Registrations && !(Next && Next->Add == Number))
    return;
  records::Registration Record;
  static_cast<records::Record &>(Record) =
      Names.record(Read.Task, 0, Read.Ticks);
  Record.At = At;
  Record.Registry = At ? At->Rule : std::string_view();
  if (!Read.Key.Null)
    Record.Key = Read.Key.Bytes;
  Record.KeyCut = Read.Key.Cut;
  Record.KeyHash = Read.Key.Hash;
  Record.Instance = Instance;
  Record.Callers = Names.callers(Read.Stack);

  for (; Next && Next->Add == Number; Next = Outcomes.next()) {
    if (!Next->Second)
      Record.Final = Next->Final;
    else
      Sides.add(SideKey.clear().keyNumber(Next->Second),
                Side.clear().raw(Record).number(Read.Job).text(Read.Key.Bytes));
  }
  if (!Registrations)
    return;
  finish(Record, Read.Job);
  Registrations(Record);
}

static Winner winnerUnder(DuplicatePolicy Policy) {
  if (Policy == DuplicatePolicy::Fatal)
    return Winner::None;
  if (shadowsEarlier(Policy))
    return Winner::Second;
  return shadowsAdded(Policy) ? Winner::First : Winner::Both;
}

void Deliverer::deliverDuplicates() {
  Channel<records::Duplicate> Duplicates = Into.channel<records::Duplicate>();
  // Sides of equal number stay in the order of the log, the first one first.
  while (const RecordSorter::Record *First = Sides.next()) {
    std::string FirstKey(First->Key), FirstValue(First->Value);
    const RecordSorter::Record *Second = Sides.next();
    // A chunk that changed between the passes can leave one side alone.
    if (!Second || Second->Key != FirstKey)
      return;
    auto Unpack = [&](std::string_view Packed) {
      Unpacker From(Packed);
      auto Record = From.raw<records::Registration>();
      uint64_t Job = From.number();
      Record.Key = From.text();
      finish(Record, Job);
      return Record;
    };
    records::Duplicate Given{Unpack(FirstValue), Unpack(Second->Value)};
    Given.Kept =
        winnerUnder(static_cast<const SiteEntry *>(Given.Second.At)->Policy);
    Duplicates(Given);
  }
}

void native::deliverRegistrations(ChunkFile &File, Catalog &Names, Sink &Into,
                                  records::Census &Counts) {
  Sorter<Outcome> Outcomes;
  {
    Collector First(Into);
    stored::Decoded Read = readChanges(File, Names, First);
    Counts.Registrations += First.Adds;
    Counts.Records += Read.Records;
    Counts.EndNs = std::max(Counts.EndNs, File.timeOf(Read.LastTicks));
    First.replay(Outcomes);
  }
  if (!Outcomes.size() && !Into.wants<records::Registration>())
    return;
  Deliverer Second(Names, Into, Outcomes);
  readChanges(File, Names, Second);
  Second.deliverDuplicates();
}

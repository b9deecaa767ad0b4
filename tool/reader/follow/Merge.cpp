// A chunk joins the merge when the time reaches its base, so only about two for
// each thread are in memory at once. A chunk that is not yet full keeps its
// decoder, which goes on from there in the next round.

#include "reader/follow/Merge.h"
#include "reader/follow/LiveJobs.h"
#include <queue>

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::native;
using format::ChunkKind;

class Merge::Stream : public stored::Visitor {
public:
  Stream(GrowingFile::Tail &Of, Catalog &Names, LiveJobs &Jobs)
      : Of(Of), Names(Names), Jobs(Jobs), OfLane(Of, {}, *this),
        OfJobs(Of, {}, *this) {}

  /// Returns false if the chunk is lost.
  bool load(GrowingFile &File) {
    erase_if(Amounts, [&](const Amount &Each) {
      return !Jobs.knows(Each.Task, Each.Job);
    });
    First = Amounts.empty() ? Of.Done : Amounts.front().At;
    if (First != Of.Used && !File.load(Of, First, Bytes))
      return false;
    for (Amount &Each : Amounts) {
      uint64_t Now = support::endian::read64le(&Bytes[Each.At - First]);
      if (Now != Each.Counted)
        Jobs.addCount(Each.Task, Each.Job, *Each.Name,
                      Now - std::exchange(Each.Counted, Now));
    }
    std::string_view New = std::string_view(Bytes).substr(Of.Done - First);
    isLane() ? OfLane.resume(New) : OfJobs.resume(New);
    Of.Done = Of.Used;
    return true;
  }

  bool isLane() const { return Of.Kind == ChunkKind::Lane; }
  bool hasAmounts() const { return !Amounts.empty(); }
  bool atEnd() const {
    return (isLane() ? OfLane.rest() : OfJobs.rest()).atEnd();
  }
  bool ok() const { return (isLane() ? OfLane.rest() : OfJobs.rest()).ok(); }
  /// Finds the time of the next record.
  void peek() { Next = isLane() ? OfLane.nextTicks() : OfJobs.nextTicks(); }
  void step() { isLane() ? OfLane.step() : OfJobs.step(); }
  /// A job's record has the time of its spawn, and must come first.
  bool isAfter(const Stream &Other) const {
    if (Next != Other.Next)
      return Next > Other.Next;
    return isLane() != Other.isLane() ? isLane()
                                      : Of.Sequence > Other.Of.Sequence;
  }

  template <class Record> void visit(const Record &Read) {
    if constexpr (std::is_same_v<Record, stored::Thread>)
      On = Read;
    if constexpr (std::is_same_v<Record, stored::Count>)
      if (!Of.Sealed)
        Amounts.push_back(
            {uint32_t(First + (OfLane.rest().position() - Bytes.data()) -
                      sizeof(Read.Amount)),
             Read.Task, Read.Job, &Names.counter(Read.Name),
             uint64_t(Read.Amount)});
    Jobs.visit(Read, On, Next);
  }

  GrowingFile::Tail &Of;
  uint64_t Next = 0;
  /// From the chunk's byte First.
  std::string Bytes;

private:
  /// Of a Count record, which the program adds to until its chunk is sealed.
  struct Amount {
    uint32_t At;
    uint64_t Task, Job;
    const std::string_view *Name;
    uint64_t Counted;
  };

  Catalog &Names;
  LiveJobs &Jobs;
  stored::Decoder<ChunkKind::Lane, Stream> OfLane;
  stored::Decoder<ChunkKind::Jobs, Stream> OfJobs;
  stored::Thread On;
  uint32_t First = 0;
  std::vector<Amount> Amounts;
};

namespace {

/// Keeps the task and job of the latest record that has them.
struct Subject : stored::Visitor {
  uint64_t Task = 0, Job = 0;

  void visit(const stored::Thread &) {}
  template <class Record> void visit(const Record &Read) {
    Task = Read.Task;
    Job = Read.Job;
  }
};

} // namespace

Merge::Merge(GrowingFile &File, Catalog &Names, LiveJobs &Jobs)
    : File(File), Names(Names), Jobs(Jobs) {}
Merge::~Merge() = default;

uint64_t Merge::backlog() const {
  uint64_t Bytes = 0;
  for (const auto &[Sequence, Each] : File.Tails)
    Bytes += Each.Used - Each.Done;
  return Bytes;
}

void Merge::lookAhead(LastUses &Found) {
  std::string Bytes;
  for (auto &[Sequence, Each] : File.Tails) {
    if (Each.Kind != ChunkKind::Lane || Each.Done == Each.Used ||
        !File.load(Each, 0, Bytes))
      continue;
    Subject Latest;
    stored::Decoder<ChunkKind::Lane, Subject> Records(Each, Bytes, Latest);
    while (!Records.rest().atEnd()) {
      uint64_t Ticks = Records.nextTicks();
      Records.step();
      for (auto [Uses, Number] : {std::pair(&Found.OfTasks, Latest.Task),
                                  {&Found.OfJobs, Latest.Job}})
        if (Number) {
          uint64_t &Last = (*Uses)[Number / LastUses::PerPage];
          Last = std::max(Last, Ticks);
        }
    }
  }
}

/// Null if the chunk is lost.
Merge::Stream *Merge::open(GrowingFile::Tail &Of) {
  std::unique_ptr<Stream> &Kept = Streams[Of.Sequence];
  if (!Kept)
    Kept = std::make_unique<Stream>(Of, Names, Jobs);
  if (!Of.Damaged && Kept->load(File))
    return Kept.get();
  Streams.erase(Of.Sequence);
  return nullptr;
}

bool Merge::run(function_ref<bool(uint64_t, uint64_t)> Between) {
  std::vector<GrowingFile::Tail *> Waiting;
  for (auto &[Sequence, Each] : File.Tails) {
    auto Begun = Streams.find(Sequence);
    if (Each.Done != Each.Used ||
        (Begun != Streams.end() &&
         (Each.Sealed || Begun->second->hasAmounts())))
      Waiting.push_back(&Each);
  }
  llvm::sort(Waiting, [](const auto *A, const auto *B) {
    return A->BaseTicks > B->BaseTicks;
  });

  auto IsAfter = [](const Stream *A, const Stream *B) {
    return A->isAfter(*B);
  };
  std::priority_queue<Stream *, std::vector<Stream *>, decltype(IsAfter)> Ready(
      IsAfter);
  uint64_t Reached = 0, BytesRead = 0;
  auto Close = [&](Stream &Done) {
    BytesRead += std::exchange(Done.Bytes, {}).size();
    if (!Done.ok())
      File.abandon(Done.Of);
    if (Done.Of.Sealed)
      Streams.erase(Done.Of.Sequence);
  };
  auto IsDue = [&](uint64_t Ticks) {
    return !Waiting.empty() && Waiting.back()->BaseTicks <= Ticks;
  };

  while (!Ready.empty() || !Waiting.empty()) {
    Stream *From = nullptr;
    if (Ready.empty() || IsDue(Ready.top()->Next)) {
      From = open(*Waiting.back());
      Waiting.pop_back();
      if (From && !From->atEnd())
        From->peek();
    } else {
      From = Ready.top();
      Ready.pop();
      do {
        Reached = From->Next;
        From->step();
        if (!From->atEnd())
          From->peek();
      } while (!From->atEnd() && !IsDue(From->Next) &&
               (Ready.empty() || Ready.top()->isAfter(*From)));
    }
    if (From && !From->atEnd()) {
      Ready.push(From);
      continue;
    }
    if (From)
      Close(*From);
    if (!Between(Reached, BytesRead))
      return false;
  }
  return true;
}

// A first round copies the sealed chunks, which is nearly all of the work. A
// second, short one copies the rest, so that all threads' records end at almost
// the same moment. It is done again if the ring has moved far meanwhile.
//
// A chunk that is overwritten as it is read is left out. The copy takes the
// header's OverwrittenTicks from after its last read, which covers that.

#include "reader/native/Snapshot.h"
#include "reader/native/Decoder.h"
#include "reader/native/Ending.h"
#include "reader/native/Rows.h"
#include "support/Excess.h"
#include "support/TempFile.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::format;
using namespace tasktrail::native;

namespace {

/// A log whose problems are left for the reader of its copy to find.
struct QuietLog {
  explicit QuietLog(Input &Bytes) : Bytes(Bytes), File(Bytes, Unheard) {}

  Error open() {
    if (Error Failed = File.readHeader())
      return Failed;
    Described.Path = Bytes.name();
    findEnding(File, Described);
    return Error::success();
  }

  Input &Bytes;
  Sink Unheard;
  ChunkFile File;
  records::Process Described;
};

/// Lays chunks end to end, each no larger than its records.
class CompactLog final : public Input {
public:
  explicit CompactLog(StringRef Name) : Input(Name) {}

  size_t read(uint64_t Offset, char *Into, size_t Size) override {
    Size = std::min<uint64_t>(Size, excess(End, Offset));
    File.read(Offset, Into, Size);
    return Size;
  }
  uint64_t size() override { return End; }

  void add(Input &From, const Chunk &Listed);
  void finish(FileHeader Header);

  uint64_t End = sizeof(FileHeader);

private:
  void append(size_t Size) {
    File.write(End, Buffer.data(), Size);
    End += Size;
  }

  TempFile File;
  std::vector<char> Buffer;
};

} // namespace

void CompactLog::add(Input &From, const Chunk &Listed) {
  // Damage stays damage: a stretch with no header.
  if (Listed.Damaged || Listed.Cut) {
    Buffer.assign(ChunkAlignment, '?');
    return append(ChunkAlignment);
  }
  size_t Length = Listed.HeaderSize + size_t(Listed.Used);
  Buffer.assign(alignTo(Length, ChunkAlignment), 0);
  From.read(Listed.Offset, Buffer.data(), Length);
  if (!isStillThere(From, Listed))
    return;
  ChunkHeader Header;
  std::memcpy(&Header, Buffer.data(), sizeof(Header));
  Header.Size = Buffer.size();
  Header.Used = Listed.Used;
  Header.Seal = Listed.Sealed ? ChunkSealed : 0;
  Header.HeaderChecksum = Header.checksumOfFixedPart();
  std::memcpy(Buffer.data(), &Header, sizeof(Header));
  append(Buffer.size());
}

void CompactLog::finish(FileHeader Header) {
  Header.End = End;
  Header.ReusedAt = 0;
  Header.StateChecksum =
      crc32c(&Header.TickScale, offsetof(FileHeader, StateChecksum) -
                                    offsetof(FileHeader, TickScale));
  File.write(0, &Header, sizeof(Header));
}

static FileHeader storedHeader(Input &Log) {
  FileHeader Header = {};
  Log.read(0, reinterpret_cast<char *>(&Header), sizeof(Header));
  return Header;
}

static std::unique_ptr<Input> copyGrowingLog(Input &Log) {
  constexpr int LastRound = 5;
  auto Copy = std::make_unique<CompactLog>(Log.name());
  DenseSet<uint64_t> Copied;
  uint64_t EndOfFirstRound = 0;
  for (int Round = 0;; ++Round) {
    QuietLog Now(Log);
    consumeError(Now.File.readHeader());
    // The listing may miss some later chunks, which would leave holes.
    uint64_t Latest = Now.File.header().LatestSequence;
    Now.File.listChunks();
    if (Round)
      Copy->End = EndOfFirstRound;
    for (bool Rows : {true, false})
      for (const Chunk &Each : Now.File.chunks()) {
        if (Rows != (Each.Kind == ChunkKind::Table) ||
            (Each.Sequence > Latest && Each.Kind != ChunkKind::Catalog))
          continue;
        if (Round ? Each.Damaged || !Copied.contains(Each.Sequence)
                  : Each.Sealed && !Each.Damaged &&
                        Copied.insert(Each.Sequence).second)
          Copy->add(Log, Each);
      }
    if (!Round) {
      EndOfFirstRound = Copy->End;
      continue;
    }
    FileHeader After = storedHeader(Log);
    if (Round == LastRound ||
        After.LatestSequence - Latest <= Now.File.chunks().size() / 8) {
      FileHeader Header = Now.File.header();
      Header.OverwrittenTicks = After.OverwrittenTicks;
      Copy->finish(Header);
      return Copy;
    }
  }
}

std::unique_ptr<Input> native::steadyCopy(Input &Log) {
  if (!(storedHeader(Log).Flags & HeaderRing))
    return nullptr;
  QuietLog Opened(Log);
  consumeError(Opened.open());
  return Opened.Described.Live ? copyGrowingLog(Log) : nullptr;
}

Expected<uint64_t> native::endOfLog(Input &Log) {
  QuietLog Opened(Log);
  if (Error Failed = Opened.open())
    return std::move(Failed);
  ChunkFile &File = Opened.File;
  uint64_t Last = File.header().EndTicks;
  if (!Last) {
    File.listChunks();
    File.passBy([](const Chunk &Each) { return Each.Summary.has_value(); });
    stored::Visitor Nothing;
    Last = std::max(File.lastTicksPassedBy(),
                    stored::visitAll<ChunkKind::Lane>(File, Nothing).LastTicks);
  }
  return File.header().StartUnixNs + File.timeOf(Last);
}

/// The jobs that a thread or a coroutine is in.
static DenseSet<uint64_t> jobsInRows(ChunkFile &File) {
  DenseSet<uint64_t> Jobs;
  for (const auto &[Lane, Thread] : readThreadStates(File))
    for (const ScopeRow &Row : Thread.Open)
      Jobs.insert(Row.job());
  forEachRow<CoroutineRow>(File, [&](const CoroutineRow &Row, uint32_t) {
    Jobs.insert(Row.Frame ? Row.job() : 0);
    return true;
  });
  return Jobs;
}

/// Leaves out the chunks that are no later than the header's OverwrittenTicks,
/// but for those that the ring itself would spare.
static std::unique_ptr<Input> withoutOldChunks(QuietLog &Whole,
                                               const FileHeader &Header) {
  constexpr uint64_t MostSparedLaneBytes = 1 << 20;
  DenseSet<uint64_t> LongJobs = jobsInRows(Whole.File);
  auto Copy = std::make_unique<CompactLog>(Whole.Bytes.name());
  uint64_t Spared = 0;
  for (const Chunk &Each : Whole.File.chunks()) {
    bool Wanted =
        !Each.Summary || Each.Summary->LastTicks > Header.OverwrittenTicks;
    if (!Wanted && any_of(LongJobs, [&](uint64_t Job) {
          return Each.Summary->Jobs.mayHold(Job);
        }))
      Wanted = Each.Kind == ChunkKind::Jobs ||
               (Spared += Each.Used) <= MostSparedLaneBytes;
    if (Wanted)
      Copy->add(Whole.Bytes, Each);
  }
  Copy->finish(Header);
  return Copy;
}

static Error copyBytes(Input &From, raw_ostream &Out) {
  std::vector<char> Block(1 << 20);
  uint64_t Offset = 0;
  while (size_t Got = From.read(Offset, Block.data(), Block.size())) {
    Out.write(Block.data(), Got);
    Offset += Got;
  }
  return From.failure().empty() ? Error::success()
                                : fileError(From.name(), From.failure());
}

Error native::writeSnapshot(Input &Log, std::optional<uint64_t> SinceUnixNs,
                            raw_ostream &Out) {
  QuietLog Original(Log);
  if (Error Failed = Original.open())
    return Failed;
  // A log of format 1 has no identity, nor has one with a damaged header.
  const FileHeader &Stored = Original.File.header();
  bool Numbered =
      Stored.Identity.Id && Stored.LatestSequence && Stored.End <= Log.size();
  if (!Numbered && SinceUnixNs)
    return fileError(Log.name(), "--last needs an intact log of format 2");
  // A process that this one cannot see may be running too.
  bool MayGrow = !Original.File.ended() && !Original.Described.DeathSignal &&
                 !Original.File.isSnapshot();
  if (!Numbered || (!MayGrow && !SinceUnixNs))
    return copyBytes(Log, Out);

  std::unique_ptr<Input> Steady = MayGrow ? copyGrowingLog(Log) : nullptr;
  if (!Log.failure().empty())
    return fileError(Log.name(), Log.failure());
  QuietLog Whole(Steady ? *Steady : Log);
  if (Error Failed = Whole.open())
    return Failed;
  Whole.File.listChunks();
  FileHeader Header = Whole.File.header();
  if (Whole.Described.Live)
    Header.Flags |= HeaderSnapshot;
  else
    Header.EndTicks = storedHeader(Whole.Bytes).EndTicks;
  if (SinceUnixNs > Header.StartUnixNs) {
    Header.Flags |= HeaderRing;
    Header.OverwrittenTicks =
        std::max(Header.OverwrittenTicks, Whole.File.ticksAt(*SinceUnixNs));
  }
  return copyBytes(*withoutOldChunks(Whole, Header), Out);
}

// The log's header and chunks, for the runtime that writes them and the reader.
// log_records.h and log_rows.h say what is inside a chunk.
//
// A log is a header and then chunks, end to end, in little-endian byte order.
// A chunk decodes by itself, so damage costs only the chunk it is in. Chunks
// start at multiples of ChunkAlignment, where a reader that has lost its place
// can look for the next valid header. Space that is reserved but not yet given
// to a chunk is zero. Checksums are CRC-32C.
//
// A lane is a sequence of chunks that one thread at a time writes to. A thread
// that ends hands its lane on to a later one.
//
// With keep=last a full log is a ring, in which sealed Lane and Jobs chunks
// give their places to new chunks of any kind. A chunk's Magic is cleared
// before any other byte of it changes, and a new one's is stored last. So bytes
// that were read are a chunk's if its header, read afterwards, has the same
// Sequence.
//
// Every header states its own size, so fields may be added at its end, and a
// reader passes over a chunk of a kind that it does not know. The structs start
// as those of format 1 did, and what that format lacks reads as zero.

#ifndef TASKTRAIL_LOG_FORMAT_H
#define TASKTRAIL_LOG_FORMAT_H

#include "checksum.h"

namespace tasktrail::format {

constexpr char Magic[8] = {'\x89', 'T', 'T', 'R', 'A', 'I', 'L', '\n'};
constexpr uint32_t Version = 2;
constexpr char FileExtension[] = ".ttlog";

constexpr uint32_t ChunkMagic = 0x4b435454; // "TTCK"
constexpr uint32_t ChunkAlignment = 64;

/// Longer keys, names and labels are cut, and marked with TextCut.
constexpr uint32_t MaxTextSize = 4096;
/// The same for an event's data and an artifact's payload.
constexpr uint32_t MaxPayloadSize = 64 << 20;
constexpr uint32_t MaxStackDepth = 128;
/// Stage numbers are below this. Stage 0 holds work that belongs to no task.
constexpr uint32_t MaxStages = 4096;

/// What the runtime could not record. The position is the counter's index in
/// the header, so the list only grows at its end.
#define TASKTRAIL_LOSSES(LOSS)                                                 \
  LOSS(SizeLimit, "size_limit", "the log reached max_size")                    \
  LOSS(WriteFailed, "write_failed", "the log could not grow")                  \
  LOSS(OutOfMemory, "out_of_memory", "the runtime could not get memory")       \
  LOSS(TotalsLost, "totals_lost", "the log had no room for a stage's totals")  \
  LOSS(TooManyStages, "too_many_stages",                                       \
       "stages past the limit are summed under one name")                      \
  LOSS(TooManyJobs, "too_many_open_jobs",                                      \
       "jobs past the limit have no counters in memory")                       \
  LOSS(TooManyLabels, "too_many_labels",                                       \
       "labels past the limit are never seen as recompiles")                   \
  LOSS(TooManyCounters, "too_many_counters",                                   \
       "a job's counters past the limit are in the log only")                  \
  LOSS(TooManyObjects, "too_many_pending_objects",                             \
       "task objects or callbacks past the limit ran unattributed")            \
  LOSS(CompileCut, "compile_cut_at_suspension",                                \
       "a compile was ended because its task was suspended")                   \
  LOSS(SamplesLost, "samples_lost", "a profiled task could not be sampled")    \
  LOSS(HooksSkipped, "hooks_skipped",                                          \
       "hooks were reached from inside another, as by a signal handler")       \
  LOSS(TooManyKeys, "too_many_keys",                                           \
       "registrations past the limit are not remembered in memory")            \
  LOSS(JobTableFull, "job_table_full",                                         \
       "open jobs past the limit are known only by their records")             \
  LOSS(CoroutineTableFull, "coroutine_table_full",                             \
       "coroutines past the limit do not make their jobs suspended")           \
  LOSS(AmbiguousCallback, "ambiguous_callbacks",                               \
       "C callbacks that could not be told apart ran unattributed")            \
  LOSS(SecondRuntime, "second_runtime",                                        \
       "work that passed between two copies of the runtime lost its job")      \
  LOSS(DroppedRecords, "dropped_records", "records found no room in the log")  \
  LOSS(HistogramsLost, "histograms_lost",                                      \
       "slices are in their stages' totals, but not in the percentiles")

enum class Loss : uint8_t {
#define TASKTRAIL_LOSS_ENUMERATOR(Id, Name, Meaning) Id,
  TASKTRAIL_LOSSES(TASKTRAIL_LOSS_ENUMERATOR)
#undef TASKTRAIL_LOSS_ENUMERATOR
};
constexpr uint32_t MaxLosses = 32;

/// Durations under 16 ticks share bucket 0; then each doubling has four.
constexpr unsigned HistogramBuckets = 166;
constexpr unsigned histogramBucket(uint64_t Ticks) {
  if (__builtin_expect(Ticks - 16 >= (uint64_t(1) << 45) - 16, 0))
    return Ticks < 16 ? 0 : HistogramBuckets - 1;
  // The place of the highest bit, and the two bits after it.
  unsigned Shift = (63 ^ __builtin_clzll(Ticks)) - 2;
  return Shift * 4 + static_cast<unsigned>(Ticks >> Shift) - 11;
}
/// The shortest duration in a bucket.
constexpr uint64_t histogramFloor(unsigned Bucket) {
  return Bucket ? uint64_t(4 + (Bucket - 1) % 4) << ((Bucket - 1) / 4 + 2) : 0;
}

enum HeaderFlags : uint32_t {
  /// The process ran its exit handlers, or was detached.
  HeaderEnded = 1 << 0,
  /// StateChecksum is valid.
  HeaderSealed = 1 << 1,
  /// It is recorded with keep=last.
  HeaderRing = 1 << 2,
  /// Recording began in a process that was already running.
  HeaderAttached = 1 << 3,
  /// A copy of a log that was being written. EndTicks is when it was made.
  HeaderSnapshot = 1 << 4,
};

/// What a reader would otherwise have to search a log for.
enum HeaderTraits : uint32_t {
  /// Some job says that it is part of another.
  TraitHasParts = 1 << 0,
};

/// Says which log this is, and which others it belongs with. It never changes.
struct LogIdentity {
  /// No other log has it. With a job's number, it names the job anywhere.
  uint64_t Id;
  /// Of the log that the process was writing when it was forked, or 0.
  uint64_t ParentId;
  /// Logs that agree in this have their ticks from one counter. With 0, the
  /// ticks are nanoseconds, and only StartUnixNs relates them to another log's.
  uint64_t ClockId;
  /// Logs that agree in this are of one process, which went on in the later one
  /// by exec. If they agree in ProgramId too, it ran the same file. 0 is
  /// unknown.
  uint64_t ProcessId, ProgramId;
  uint64_t Spare[2];
  uint32_t Spare2;
  /// Of all the bytes above.
  uint32_t Checksum;
};

struct FileHeader {
  char Magic[8];
  uint32_t Version;
  /// Where the first chunk starts.
  uint32_t HeaderSize;
  uint32_t Pid;
  uint32_t ParentPid;
  /// Negative for none.
  int32_t Rank;
  uint32_t Reserved;
  /// The clock when recording began, and the Unix time in nanoseconds then.
  uint64_t StartTicks;
  uint64_t StartUnixNs;
  /// A task or job with a lower number was made before a fork, and is
  /// described in the log that Identity.ParentId names, or in an ancestor's.
  uint64_t FirstTask;
  uint64_t FirstJob;
  uint32_t Reserved2;
  /// Of all the bytes above, which never change.
  uint32_t FixedChecksum;

  /// Nanoseconds per tick, times 2^32. Refined as the run goes on.
  uint64_t TickScale;
  /// Where the last chunk ends. A shorter file has been cut.
  uint64_t End;
  /// The clock when the process ended, or 0.
  uint64_t EndTicks;
  uint64_t Losses[MaxLosses];
  uint32_t Flags;
  /// Of the bytes from TickScale up to this field.
  uint32_t StateChecksum;
  uint8_t Padding[24];

  // Format 1 ends here.

  LogIdentity Identity;

  // No checksum above covers the rest, so any process may update it at any
  // time.

  /// How many ticks TickScale was measured over.
  uint64_t MeasuredTicks;
  /// Set by `tasktrail run` if the process ends without its exit handlers: when
  /// that was, and the signal that killed it, if any.
  uint64_t DeathUnixNs;
  uint32_t DeathSignal;
  /// Of the two fields above.
  uint32_t DeathChecksum;
  /// Forked children that could put nothing in the folder, not even a note.
  uint32_t MissingChildren;
  /// HeaderTraits.
  uint32_t Traits;
  /// No record later than this has been overwritten. 0 if none has.
  uint64_t OverwrittenTicks;
  /// The place that was last used again. A process that died while doing that
  /// has left a stretch there with no header.
  uint64_t ReusedAt;
  /// Of the newest chunk. Every lower one has been a chunk's too.
  uint64_t LatestSequence;
  uint64_t Spare;
};
static_assert(sizeof(FileHeader) == 512, "part of the stored format");
constexpr uint32_t Format1HeaderSize = offsetof(FileHeader, Identity);
static_assert(Format1HeaderSize == 384, "part of the stored format");

enum class ChunkKind : uint16_t {
  /// Holds nothing, and repeats the Sequence of an earlier chunk.
  Padding = 1,
  /// Definitions. They may lie after the records that use them.
  Catalog = 2,
  /// Registrations of all threads, in order.
  Registry = 3,
  /// What one lane's threads did, in order.
  Lane = 4,
  /// Only in format 1: one Format1Totals.
  Totals = 5,
  /// The jobs that one lane began. They are kept apart from its other records,
  /// so that a reader can find a job by name without decoding those.
  Jobs = 6,
  /// One lane's rows, which are updated in place.
  Table = 7,
};

/// Holds every job that was added, and perhaps others.
struct JobFilter {
  uint64_t Least = UINT64_MAX, Greatest = 0;
  /// Two bits stand for a job. Its number's low bits choose one, which tells a
  /// few long jobs apart. Higher bits choose the other, which tells a run of
  /// neighbours from the next when one old job has widened the range.
  uint64_t Fine[2] = {}, Coarse[2] = {};

  /// Takes 0, for no job, too.
  void add(uint64_t Job) {
    if (!Job)
      return;
    Least = Job < Least ? Job : Least;
    Greatest = Job > Greatest ? Job : Greatest;
    Fine[Job >> 6 & 1] |= uint64_t(1) << (Job & 63);
    Coarse[Job >> 13 & 1] |= uint64_t(1) << (Job >> 7 & 63);
  }
  bool mayHold(uint64_t Job) const {
    return Least <= Job && Job <= Greatest &&
           Fine[Job >> 6 & 1] >> (Job & 63) & 1 &&
           Coarse[Job >> 13 & 1] >> (Job >> 7 & 63) & 1;
  }
};

/// Lets a reader pass by a sealed chunk without decoding it.
struct ChunkSummary {
  /// No record in the chunk is later.
  uint64_t LastTicks;
  /// The jobs that its records concern.
  JobFilter Jobs;
};

struct ChunkHeader {
  uint32_t Magic;
  ChunkKind Kind;
  /// Where the records start. In format 1 this is 0, and they start at
  /// Format1ChunkHeaderSize.
  uint16_t HeaderSize;
  /// Including this header; a multiple of ChunkAlignment.
  uint32_t Size;
  uint32_t Lane;
  /// No record is earlier. The first one's time is a difference from this.
  uint64_t BaseTicks;
  /// See checksumOfFixedPart.
  uint32_t HeaderChecksum;
  /// Bytes of finished records after this header. Stored after each record.
  uint32_t Used;
  /// Of the summary, if any, and the Used bytes. Set when the chunk is full or
  /// the process ends, except in the last chunks of threads that still run
  /// then.
  uint32_t Checksum;
  /// 0, or ChunkSealed once Checksum and the summary are valid.
  uint32_t Seal;

  // Format 1 ends here.

  /// Rises with each chunk that the log hands out. This is their order, and
  /// their place in the file is not, so that a place can be used again.
  uint64_t Sequence;

  // A Lane or Jobs chunk goes on with a ChunkSummary.

  /// Covers the fields that never change.
  uint32_t checksumOfFixedPart() const {
    return crc32c(this, offsetof(ChunkHeader, HeaderChecksum)) ^
           static_cast<uint32_t>(Sequence ^ Sequence >> 32);
  }
};
static_assert(sizeof(ChunkHeader) == 48 && sizeof(ChunkSummary) == 56,
              "part of the stored format");
constexpr uint32_t Format1ChunkHeaderSize = offsetof(ChunkHeader, Sequence);
constexpr uint32_t ChunkSealed = 0x4c414553; // "SEAL"

constexpr bool hasSummary(ChunkKind Kind) {
  return Kind == ChunkKind::Lane || Kind == ChunkKind::Jobs;
}

} // namespace tasktrail::format

#endif

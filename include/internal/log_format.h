// The log format, shared by the runtime that writes it and the reader.
//
// A log is a header and then chunks, end to end, in little-endian byte order.
// A chunk decodes by itself, so damage costs only the chunk it is in. Chunks
// start at multiples of ChunkAlignment, where a reader that has lost its place
// can look for the next valid header. Space that is reserved but not yet given
// to a chunk is zero. Checksums are CRC-32C.
//
// A lane is a sequence of chunks that one thread at a time writes to. A thread
// that ends hands its lane on to a later one.

#ifndef TASKTRAIL_LOG_FORMAT_H
#define TASKTRAIL_LOG_FORMAT_H

#include <stddef.h>
#include <stdint.h>

namespace tasktrail::format {

constexpr char Magic[8] = {'\x89', 'T', 'T', 'R', 'A', 'I', 'L', '\n'};
constexpr uint32_t Version = 1;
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
  LOSS(TotalsLost, "totals_lost", "a thread had no room for a stage's totals") \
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
       "registrations past the limit are not remembered in memory")

enum class Loss : uint8_t {
#define TASKTRAIL_LOSS_ENUMERATOR(Id, Name, Meaning) Id,
  TASKTRAIL_LOSSES(TASKTRAIL_LOSS_ENUMERATOR)
#undef TASKTRAIL_LOSS_ENUMERATOR
};
constexpr uint32_t MaxLosses = 32;

enum HeaderFlags : uint32_t {
  /// The process ran its exit handlers.
  HeaderEnded = 1 << 0,
  /// StateChecksum is valid.
  HeaderSealed = 1 << 1,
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
  /// described in an ancestor's log.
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
};
static_assert(sizeof(FileHeader) == 384, "part of the stored format");

enum class ChunkKind : uint16_t {
  /// Holds nothing.
  Padding = 1,
  /// Definitions. They may lie after the records that use them.
  Catalog = 2,
  /// Registrations of all threads, in order.
  Registry = 3,
  /// What one lane's threads did, in order.
  Lane = 4,
  /// One StageTotals.
  Totals = 5,
};

struct ChunkHeader {
  uint32_t Magic;
  ChunkKind Kind;
  uint16_t Reserved;
  /// Including this header; a multiple of ChunkAlignment.
  uint32_t Size;
  uint32_t Lane;
  /// What the first record's time is a difference from.
  uint64_t BaseTicks;
  /// Of all the bytes above, which never change.
  uint32_t HeaderChecksum;
  /// Bytes of finished records after this header. Stored after each record.
  uint32_t Used;
  /// Of the Used bytes. Set when the chunk is full or the process ends, except
  /// in the last chunks of threads that are still running then.
  uint32_t Checksum;
  /// 0, or ChunkSealed once Checksum is valid.
  uint32_t Seal;
};
static_assert(sizeof(ChunkHeader) == 40, "part of the stored format");
constexpr uint32_t ChunkSealed = 0x4c414553; // "SEAL"

/// Durations under 16 ticks share bucket 0; then each doubling has four.
constexpr unsigned HistogramBuckets = 166;
constexpr unsigned histogramBucket(uint64_t Ticks) {
  if (__builtin_expect(Ticks - 16 >= (uint64_t(1) << 45) - 16, 0))
    return Ticks < 16 ? 0 : HistogramBuckets - 1;
  // A double's exponent and first two digits.
  auto Bits = __builtin_bit_cast(uint64_t, double(int64_t(Ticks)));
  return static_cast<unsigned>(Bits >> 50) - (1023 + 4) * 4 + 1;
}
/// The shortest duration in a bucket.
constexpr uint64_t histogramFloor(unsigned Bucket) {
  return Bucket ? uint64_t(4 + (Bucket - 1) % 4) << ((Bucket - 1) / 4 + 2) : 0;
}

/// One lane's share of a stage's totals, updated in place. A stage's figures
/// are the sum of all its shares. Times cover finished slices and compiles.
struct StageTotals {
  uint32_t Stage;
  /// One more than the latest slice's bucket, or 0. Histogram lacks that slice.
  uint32_t LatestBucket;
  uint64_t Spawned;
  uint64_t Started;
  uint64_t Profiled;
  uint64_t RunTicks;
  uint64_t CompileTicks;
  uint64_t MaxTicks;
  /// Records of any kind that found no room in the log.
  uint64_t Dropped;
  /// Slices, by their run time. A full bucket makes the lane start a new share.
  uint32_t Histogram[HistogramBuckets];
};
static_assert(sizeof(ChunkHeader) + sizeof(StageTotals) == 768,
              "part of the stored format");

/// A record is a tag byte and then its fields, which are unsigned LEB128, not
/// always of the shortest form, unless a comment says otherwise.
///
/// - dt: ticks since the chunk's previous record with a dt.
/// - ~x: the zigzag-coded difference from the chunk's previous x, or from 0.
/// - text: (size << 2 | TextFlags), then that many bytes. With TextCut, the
///   full size and a hash of the full text follow.
/// - frames: a count, then a module and an address for each, innermost first.
///   The address is as in the module's ELF file; with module 0 it is absolute.
///   All but a sample's first frame are return addresses.
///
/// Tasks, jobs, sites, modules and stacks are numbered from 1; 0 is none. A
/// task that is only counted has no number. A job's number is not its task's.
enum class Tag : uint8_t {
  // In Catalog chunks.

  /// text host, text options, count, text argument...
  Process = 1,
  /// module, text path, text build id (raw bytes)
  Module = 2,
  /// site, SiteKind, DuplicatePolicy, module, line, column, text rule,
  /// text file, text function, text macro
  Site = 3,
  /// stage, text name
  Stage = 4,
  /// stack, callers wanted, frames. The first frame is the site itself; the
  /// functions that it was inlined into are the first callers.
  Stack = 5,

  // In Registry chunks. The registry and its policy are the site's. The
  // instance is a number that only serves to tell registries apart.

  /// dt, site, stack, ~instance, ~task, ~job, text key
  Add = 8,
  /// As Add.
  Remove = 9,
  /// dt, site, ~instance
  Reset = 10,

  // In Lane chunks.

  /// The system's thread id, and a number that no other thread of the process
  /// has. Opens each chunk, and stands wherever the lane changes hands.
  Thread = 16,
  /// dt, ~task. A call of the task's callable. Enter, Resume and LeaveFull
  /// share one previous task.
  Enter = 17,
  /// dt. An Enter of the previous task plus one.
  EnterNext = 18,
  /// dt, ~task. Any other start of a slice.
  Resume = 19,
  /// dt. Ends the slice that this chunk's latest Enter or Resume began, which
  /// had nothing nested in it.
  Leave = 20,
  /// dt, ~task, ticks since the slice began, ticks of slices nested in it
  LeaveFull = 21,
  /// task, job, text name. Follows the task's Spawn.
  Job = 22,
  /// dt (its end), task, job, site, ticks since it began, ticks less nested
  /// slices, CPU nanoseconds, 1 if a recompile, text label
  Compile = 23,
  /// dt (its end), task, job, ticks waited
  CompileWait = 24,
  /// task, CPU nanoseconds, voluntary and involuntary context switches, minor
  /// and major page faults: of one slice, less the slices nested in it.
  Usage = 25,
  /// dt, task, the CPU nanoseconds that it stands for, frames
  Sample = 26,
  /// task, job, text name, a signed amount in 8 plain bytes. The writer may add
  /// to the amount in place.
  Count = 27,
  /// dt, task, job, text kind, text data
  Event = 28,
  /// dt, task, job, text name, text payload
  Artifact = 29,
  /// Plus SpawnFields: dt, then the fields that the bits name, in their order.
  /// The others are as in the chunk's previous Spawn, or 0, but for the task,
  /// which is the previous one plus one.
  Spawn = 0x40,
};

enum SpawnFields : uint8_t {
  SpawnTask = 1 << 0,   ///< ~task
  SpawnParent = 1 << 1, ///< ~parent
  SpawnJob = 1 << 2,    ///< ~job
  SpawnSite = 1 << 3,   ///< site
  SpawnStage = 1 << 4,  ///< stage
  /// No field: this task is profiled.
  SpawnProfiled = 1 << 5,
};

enum TextFlags : uint8_t {
  TextNull = 1 << 0,
  TextCut = 1 << 1,
};

} // namespace tasktrail::format

#endif

// The records of a log's Catalog, Registry, Lane and Jobs chunks.
//
// Each kind is declared once, in TASKTRAIL_RECORDS, from which the runtime
// makes its writer and the tool its decoder. A record is a tag byte, the length
// of its fields, and the fields. So a reader skips a kind that it does not
// know, and the trailing fields of one that it does. Format 1 has no lengths.
//
// Only spawns, and the starts and ends of slices, are too frequent to carry a
// length. Their forms are at the end of this file, and are fixed.
//
// Tasks, jobs, sites, modules and stacks are numbered from 1; 0 is none. A task
// that is only counted has no number. A job's number is not its task's.

#ifndef TASKTRAIL_LOG_RECORDS_H
#define TASKTRAIL_LOG_RECORDS_H

#include "log_format.h"

namespace tasktrail::format {

/// The encodings of a field. A number is unsigned LEB128, not always of the
/// shortest form, and a difference is a zigzag-coded number. What a difference
/// is from starts at 0 in each chunk.
///
/// - Number, Small (below 2^31), Flag (0 or 1): a number.
/// - Time: ticks since the chunk's previous time, which it then becomes.
/// - Task, Job: the difference from the task of the chunk's latest slice, or
///   from the job of its latest spawn or slice. In format 1, a number.
/// - NextTask, NextJob, NextInstance: the difference from the chunk's previous
///   one, which it then becomes.
/// - Text: (size << 2 | TextFlags), then that many bytes. With TextCut, the
///   full size and a hash of the full text follow.
/// - Texts: a count, and then each Text.
/// - Frames: a count, then a module and an address for each, innermost first.
///   The address is as in the module's ELF file; with module 0 it is absolute.
///   All but a sample's first frame are return addresses.
/// - Amount: a signed number in 8 plain bytes, which the writer may add to.
enum TextFlags : uint8_t {
  TextNull = 1 << 0,
  TextCut = 1 << 1,
};

/// How control left a scope.
enum class ScopeExit : uint8_t { Return, Exception, Longjmp };

/// A kind with a tag from here up starts with a Time, and has no other field
/// that later records are differences from. A reader can thus skip it and keep
/// its place. Every new kind belongs here.
constexpr uint8_t FirstOpenTag = 0x80;

/// RECORD(name, tag, kind of chunk, fields). A field is FIELD(encoding, name),
/// or LATER(encoding, name) if logs exist whose records of that kind end before
/// it; it then reads as 0, or as a null text.
// clang-format off
#define TASKTRAIL_RECORDS(RECORD, FIELD, LATER)                                \
  RECORD(Process, 1, Catalog,                                                  \
         FIELD(Text, Host) FIELD(Text, Options) FIELD(Texts, Arguments))       \
  /* The build id is raw bytes. */                                             \
  RECORD(Module, 2, Catalog,                                                   \
         FIELD(Small, Number) FIELD(Text, Path) FIELD(Text, BuildId))          \
  /* Kind is a SiteKind, Policy a DuplicatePolicy, and Flags are SiteFlags. */ \
  RECORD(Site, 3, Catalog,                                                     \
         FIELD(Small, Number) FIELD(Small, Kind) FIELD(Small, Policy)          \
         FIELD(Small, Module) FIELD(Small, Line) FIELD(Small, Column)          \
         FIELD(Text, Rule) FIELD(Text, File) FIELD(Text, Function)             \
         FIELD(Text, Macro) LATER(Small, Flags))                               \
  /* Of a thread that is not named after the program. The latest holds. */     \
  RECORD(ThreadName, 0x90, Catalog,                                            \
         FIELD(Time, Ticks) FIELD(Small, System) FIELD(Text, Name))            \
  RECORD(Stage, 4, Catalog, FIELD(Small, Number) FIELD(Text, Name))            \
  /* The first frame is the site itself. The functions that it was inlined */  \
  /* into are the first of the callers that are wanted. */                     \
  RECORD(Stack, 5, Catalog,                                                    \
         FIELD(Small, Number) FIELD(Small, Wanted) FIELD(Frames, Frames))      \
                                                                               \
  /* The registry and its policy are the site's. The instance is a number */   \
  /* that only serves to tell registries apart. */                             \
  RECORD(Add, 8, Registry,                                                     \
         FIELD(Time, Ticks) FIELD(Small, Site) FIELD(Small, Stack)             \
         FIELD(NextInstance, Instance) FIELD(NextTask, Task)                   \
         FIELD(NextJob, Job) FIELD(Text, Key))                                 \
  RECORD(Remove, 9, Registry,                                                  \
         FIELD(Time, Ticks) FIELD(Small, Site) FIELD(Small, Stack)             \
         FIELD(NextInstance, Instance) FIELD(NextTask, Task)                   \
         FIELD(NextJob, Job) FIELD(Text, Key))                                 \
  RECORD(Reset, 10, Registry,                                                  \
         FIELD(Time, Ticks) FIELD(Small, Site) FIELD(NextInstance, Instance))  \
                                                                               \
  /* Task is the job's own. Ticks is the time of its spawn. With a null */     \
  /* Group, the job's site names it. For Trace, see trace_context.h. */        \
  RECORD(Job, 12, Jobs,                                                        \
         FIELD(Time, Ticks) FIELD(NextTask, Task) FIELD(NextJob, Job)          \
         FIELD(Small, Site) FIELD(Text, Name) LATER(Text, Group)               \
         LATER(Text, Trace))                                                   \
                                                                               \
  /* More about a job, from any lane. Link and PartOf are hashes. The */       \
  /* latest value that is not null or 0 holds. */                              \
  RECORD(JobDetail, 0xa0, Jobs,                                                \
         FIELD(Time, Ticks) FIELD(Job, Job) FIELD(Text, Name)                  \
         FIELD(Text, Group) FIELD(Number, Link) FIELD(Number, PartOf))         \
                                                                               \
  /* The system's thread id, and a number that no other thread of the */       \
  /* process has. It opens each chunk, and stands wherever the lane changes */ \
  /* hands. */                                                                 \
  RECORD(Thread, 16, Lane, FIELD(Small, System) FIELD(Number, Number))         \
  /* Only in format 1, where it follows the task's spawn. */                   \
  RECORD(Format1Job, 22, Lane,                                                 \
         FIELD(Task, Task) FIELD(Job, Job) FIELD(Text, Name))                  \
  /* Span is in ticks since it began, and Own is that less nested slices. */   \
  /* Exit is a ScopeExit. */                                                   \
  /* CpuNs is 0 if it was not measured. */ \
  RECORD(Compile, 23, Lane,                                                    \
         FIELD(Time, End) FIELD(Task, Task) FIELD(Job, Job) FIELD(Small, Site) \
         FIELD(Number, Span) FIELD(Number, Own) FIELD(Number, CpuNs)           \
         FIELD(Flag, Recompile) FIELD(Text, Label) LATER(Small, Exit))         \
  RECORD(CompileWait, 24, Lane,                                                \
         FIELD(Time, End) FIELD(Task, Task) FIELD(Job, Job)                    \
         FIELD(Number, Waited))                                                \
  /* Of one slice, less the slices nested in it. */                            \
  RECORD(Usage, 25, Lane,                                                      \
         FIELD(Task, Task) FIELD(Number, CpuNs)                                \
         FIELD(Number, VoluntarySwitches) FIELD(Number, InvoluntarySwitches)   \
         FIELD(Number, MinorFaults) FIELD(Number, MajorFaults)                 \
         LATER(Job, Job))                                                      \
  /* CpuNs is the CPU time that it stands for. */                              \
  RECORD(Sample, 26, Lane,                                                     \
         FIELD(Time, Ticks) FIELD(Task, Task) FIELD(Number, CpuNs)             \
         FIELD(Frames, Frames) LATER(Job, Job) LATER(Small, Stage))            \
  RECORD(Count, 27, Lane,                                                      \
         FIELD(Task, Task) FIELD(Job, Job) FIELD(Text, Name)                   \
         FIELD(Amount, Amount))                                                \
  RECORD(Event, 28, Lane,                                                      \
         FIELD(Time, Ticks) FIELD(Task, Task) FIELD(Job, Job)                  \
         FIELD(Text, Name) FIELD(Text, Data))                                  \
  RECORD(Artifact, 29, Lane,                                                   \
         FIELD(Time, Ticks) FIELD(Task, Task) FIELD(Job, Job)                  \
         FIELD(Text, Name) FIELD(Text, Data))                                  \
  /* An exception or a longjmp has left a slice of the task. */                \
  RECORD(Failure, 0x88, Lane,                                                  \
         FIELD(Time, Ticks) FIELD(Task, Task) FIELD(Job, Job))                 \
  /* The task is a thread, which has now run another job's work. So it was */  \
  /* never part of the job that started it. */                                 \
  RECORD(Worker, 0x89, Lane,                                                   \
         FIELD(Time, Ticks) FIELD(Task, Task) FIELD(Job, Job))                 \
  /* The thread has changed stacks while the task was open. Site is that */    \
  /* of the open job or compile, or else 0. */                                 \
  RECORD(StackSwitch, 0x8a, Lane,                                              \
         FIELD(Time, Ticks) FIELD(Task, Task) FIELD(Job, Job)                  \
         FIELD(Small, Site) FIELD(Small, Stage))                               \
  /* Plain code has jumped out of the task, at some time in the last Gap */    \
  /* ticks. Site is as above. */                                               \
  RECORD(UnseenJump, 0x8b, Lane,                                               \
         FIELD(Time, Ticks) FIELD(Task, Task) FIELD(Job, Job)                  \
         FIELD(Small, Site) FIELD(Small, Stage) FIELD(Number, Gap))            \
  /* From tasktrail::disable, and from the enable that follows it. */          \
  RECORD(Pause, 0x80, Lane,                                                    \
         FIELD(Time, Ticks) FIELD(Task, Task) FIELD(Job, Job)                  \
         FIELD(Flag, Paused))                                                  \
  /* Span is in ticks since it began. Own is that less nested slices and */    \
  /* compiles. */                                                              \
  RECORD(Wait, 0x81, Lane,                                                     \
         FIELD(Time, End) FIELD(Task, Task) FIELD(Job, Job) FIELD(Small, Site) \
         FIELD(Number, Span) FIELD(Number, Own))                               \
  /* Follows the start of the slice in which a coroutine goes on. */           \
  RECORD(Resumption, 0x82, Lane,                                               \
         FIELD(Time, Ticks) FIELD(Task, Task) FIELD(Job, Job)                  \
         FIELD(Small, Site) FIELD(Task, Resumer))
// clang-format on

/// The tags of the records that have no length, all in Lane chunks. Each goes
/// on with a Time. Starts and ends of slices share one previous task, spawns
/// have another, and all share one previous job.
///
/// An OtherJob is the difference from the chunk's latest job that is not 0. A
/// difference of 0 goes from that job to none, or back.
enum ShortTag : uint8_t {
  /// Then NextTask. A call of the task's callable starts.
  TagEnter = 17,
  /// An Enter of the previous task plus one.
  TagEnterNext = 18,
  /// Then NextTask. Any other start of a slice.
  TagResume = 19,
  /// Ends the innermost open slice. That began in this chunk, since its latest
  /// LeaveFull, and each slice nested in it has ended with a Leave too.
  TagLeave = 20,
  /// Then NextTask, the ticks since the slice began, and the ticks of the
  /// slices nested in it.
  TagLeaveFull = 21,
  /// A Resume and a Resumption in one. Then NextTask, the site, and the resumer
  /// as a difference from the task, plus one; or 0 for none.
  TagWake = 30,
  /// A Wake of the previous task, with no resumer. Then the site.
  TagWakeAgain = 31,
  /// Added to any of the above but Leave: an OtherJob follows the Time. Without
  /// it, the slice is of the previous job. Format 1 does not say its job.
  TagOtherJob = 0x20,
  /// Plus SpawnFields, whose fields follow in their order. The others are as in
  /// the chunk's previous spawn, but for the task, which is the next.
  TagSpawn = 0x40,
};

enum SpawnFields : uint8_t {
  SpawnTask = 1 << 0,   ///< NextTask
  SpawnParent = 1 << 1, ///< The difference from the previous parent
  SpawnJob = 1 << 2,    ///< OtherJob
  SpawnSite = 1 << 3,   ///< Small
  SpawnStage = 1 << 4,  ///< Small
  /// No field: this task is profiled.
  SpawnProfiled = 1 << 5,
};

/// How many numbers follow a tag that has no length, or 0 for another tag.
constexpr unsigned numbersAfter(uint8_t Tag) {
  if (Tag >= FirstOpenTag)
    return 0;
  if (Tag & TagSpawn)
    return 1 + __builtin_popcount(Tag & (SpawnProfiled - 1));
  unsigned Job = !!(Tag & TagOtherJob);
  switch (Tag & ~TagOtherJob) {
  case TagEnterNext:
  case TagLeave:
    return Job + 1;
  case TagEnter:
  case TagResume:
  case TagWakeAgain:
    return Job + 2;
  case TagLeaveFull:
  case TagWake:
    return Job + 4;
  default:
    return 0;
  }
}

} // namespace tasktrail::format

#endif

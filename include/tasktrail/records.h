// What a parser is given: the same records, whatever the format of the log.
//
// A record type is any struct with a `Kind`, so a reader may define more. One
// that is in ExportedKinds also has a `fields` function, which calls its
// argument with the name and value of each field; the jsonl export needs no
// more.
//
// A record and the text in it last only for the call that delivers it. What it
// points to (a Process, Site, JobRef, Stage or Stack) lasts as long as the
// parser does, text included, and may be compared by address within a process.
//
// Processes come one after another. Each starts with its Process record and
// ends with its Census. In between, only the order stated at a type holds. A
// job may have work in several, so a record's job and a task's parent may be of
// an earlier or a later process.

#ifndef TASKTRAIL_RECORDS_H
#define TASKTRAIL_RECORDS_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tasktrail::records {

template <class... Types> struct Kinds {};

/// In `fields`, marks a value that may not be text.
struct Bytes {
  std::string_view Data;
};

inline std::optional<std::string_view> unlessEmpty(std::string_view Text) {
  return Text.empty() ? std::nullopt : std::optional(Text);
}

/// Names a task or a job, uniquely among the processes that are read together.
struct Id {
  /// Process::Index.
  uint32_t Process = 0;
  /// 0 is no task, or one that the log does not describe.
  uint64_t Number = 0;

  explicit operator bool() const { return Number != 0; }
  /// As in "t17", or "t17@2" in the second process.
  std::string str() const {
    std::string Text = 't' + std::to_string(Number);
    return Process ? Text + '@' + std::to_string(Process + 1) : Text;
  }
  friend bool operator==(Id A, Id B) {
    return A.Process == B.Process && A.Number == B.Number;
  }
  friend bool operator!=(Id A, Id B) { return !(A == B); }
  friend bool operator<(Id A, Id B) {
    return A.Process != B.Process ? A.Process < B.Process : A.Number < B.Number;
  }
};

/// A place in the source, or a frame of a stack. Empty text and 0 are unknown.
struct Site {
  std::string_view File;
  uint32_t Line = 0;
  uint32_t Column = 0;
  std::string_view Function;
  std::string_view Macro;
  /// The executable or library.
  std::string_view Object;
  /// Of a frame, as in the object's file.
  uint64_t Address = 0;
};

/// Frames are named on first use, which is slow: gather by address first.
class Stack {
public:
  virtual ~Stack() = default;
  /// Innermost first, with one for each inlined call.
  virtual const std::vector<Site> &frames() const = 0;
};

/// A job's place in a distributed trace. All is 0 if its format has none.
struct Trace {
  /// The halves of the trace's id.
  uint64_t High = 0, Low = 0;
  /// ParentSpan is 0 if the job began the trace.
  uint64_t Span = 0, ParentSpan = 0;
  /// A traceparent header named the trace: for a job above this one or, if
  /// Remote, for this one.
  bool Joined = false, Remote = false;

  static std::string hex(uint64_t Word) {
    std::string Digits(16, '0');
    for (size_t At = Digits.size(); At--; Word >>= 4)
      Digits[At] = "0123456789abcdef"[Word & 15];
    return Digits;
  }
  std::string id() const { return hex(High) + hex(Low); }
};

struct JobRef {
  /// The job's own task.
  Id Task;
  std::string_view Name;
  /// Jobs of one kind share it. By default, the name of the job's function.
  std::string_view Group = {};
  Trace In = {};
};

/// Stages of different processes are the same stage if their names are equal.
struct Stage {
  std::string_view Name;
};

/// A sum that the program kept with tasktrail::count.
struct Counter {
  /// Lasts as long as the parser.
  std::string_view Name;
  int64_t Amount = 0;

  template <class Visit> void fields(Visit Field) const {
    Field("name", Name);
    Field("amount", Amount);
  }
};

/// Comes once in a process that keeps the counter, before its tasks and jobs.
struct CounterName {
  static constexpr std::string_view Kind = "counter_name";
  std::string_view Name;
};

/// The name that the program gave a thread. Of several for one, the last holds.
struct ThreadName {
  static constexpr std::string_view Kind = "thread_name";
  uint32_t Thread = 0;
  std::string_view Name;
};

struct Process {
  static constexpr std::string_view Kind = "process";
  /// From 0, in the order of reading.
  uint32_t Index = 0;
  uint32_t Pid = 0;
  uint32_t ParentPid = 0;
  std::optional<int> Rank;
  /// The log's file, and the name of its format.
  std::string_view Path;
  std::string_view Format;
  std::string_view Host;
  std::string_view Options;
  std::vector<std::string_view> Arguments;
  /// What every TimeNs of this process counts from.
  uint64_t StartUnixNs = 0;
  /// It ran its exit handlers, or its format does not say.
  bool Ended = true;
  /// It is still running, so its log ends now.
  bool Live = false;
  /// Set if `tasktrail run` saw it end without its exit handlers: the signal
  /// that killed it, or 0. Its log ends at that moment.
  std::optional<int> DeathSignal;
  /// With keep=last, the records up to this time are gone.
  uint64_t OverwrittenNs = 0;
  /// Recording began after it had started, so earlier work was not seen.
  bool Attached = false;

  /// If not, the log ends at its last record, and what was unfinished then has
  /// lasted at least as long as its times say.
  bool isEndKnown() const { return Ended || Live || DeathSignal; }

  template <class Visit> void fields(Visit Field) const {
    Field("pid", Pid);
    Field("parent_pid", ParentPid);
    Field("rank", Rank);
    Field("format", Format);
    Field("host", unlessEmpty(Host));
    Field("options", unlessEmpty(Options));
    Field("arguments", Arguments);
    Field("start_unix_ns", StartUnixNs);
    Field("ended", Ended);
    Field("live", Live);
    Field("signal", DeathSignal);
    Field("overwritten_ns", OverwrittenNs);
    Field("attached", Attached);
  }
};

/// Where and when something happened. With no Task and no Job it is
/// unattributed. Work that is only counted has a Job at most.
struct Record {
  const Process *Proc = nullptr;
  Id Task;
  const JobRef *Job = nullptr;
  uint64_t TimeNs = 0;
};

/// In the order of the adds.
struct Registration : Record {
  static constexpr std::string_view Kind = "registration";
  enum class State : uint8_t { Active, Shadowed, Removed };
  friend const char *stateName(State Of) {
    constexpr const char *Names[] = {"active", "shadowed", "removed"};
    return Names[size_t(Of)];
  }
  /// Lasts as long as the parser, and so does Key.
  std::string_view Registry;
  std::optional<std::string_view> Key;
  /// Key is only the start of the real one.
  bool KeyCut = false;
  /// Of the whole key if it was cut, and else 0.
  uint64_t KeyHash = 0;
  /// At the end of the log.
  State Final = State::Active;
  /// Tells objects of one registry apart: from 1, or 0 for the only one.
  uint32_t Instance = 0;
  const Site *At = nullptr;
  /// Starts with the caller of the site's function. May be null.
  const Stack *Callers = nullptr;

  template <class Visit> void fields(Visit Field) const {
    Field("registry", Registry);
    Field("instance", Instance);
    Field("key", Key);
    Field("cut", KeyCut);
    Field("state", stateName(Final));
    Field("site", At);
    Field("frames", Callers);
  }
};

/// An add of a key that was still registered.
struct Duplicate {
  static constexpr std::string_view Kind = "duplicate";
  enum class Winner : uint8_t { First, Second, Both, None };
  friend const char *winnerName(Winner Of) {
    constexpr const char *Names[] = {"first", "second", "both", "none"};
    return Names[size_t(Of)];
  }
  Registration First, Second;
  Winner Kept = Winner::Both;

  template <class Visit> void fields(Visit Field) const {
    Field("registry", Second.Registry);
    Field("instance", Second.Instance);
    Field("key", Second.Key);
    Field("first", First.At);
    Field("second", Second.At);
    Field("winner", winnerName(Kept));
  }
};

/// The making of a Task. Cheaper to read than the assembled task.
struct Spawn : Record {
  static constexpr std::string_view Kind = "spawn";
  Id Parent;
  const Site *At = nullptr;
  const Stage *In = nullptr;
  /// The system's id of the thread that made it.
  uint32_t Thread = 0;
  bool Profiled = false;
};

/// Of a profiled task, less the slices nested in its own.
struct Usage {
  uint64_t CpuNs = 0;
  uint64_t VoluntarySwitches = 0, InvoluntarySwitches = 0;
  uint64_t MinorFaults = 0, MajorFaults = 0;
};

struct Times {
  uint64_t WallNs = 0, RunNs = 0;
  uint64_t CompileNs = 0, CompileCount = 0, RecompileNs = 0, CompileWaitNs = 0;

  template <class Visit> void fields(Visit Field) const {
    Field("wall_ns", WallNs);
    Field("run_ns", RunNs);
    Field("compile_ns", CompileNs);
    Field("compile_count", CompileCount);
    Field("recompile_ns", RecompileNs);
    Field("compile_wait_ns", CompileWaitNs);
  }
};

/// What a task was doing at the end of the log. A job has the first of these
/// that any of its tasks has.
enum class WorkState : uint8_t {
  Running,
  /// In a wait.
  Blocked,
  /// A coroutine of it has neither finished nor been destroyed.
  Suspended,
  /// Spawned and never run: queued, or dropped.
  Pending,
  Done,
};

inline const char *stateName(WorkState Of) {
  constexpr const char *Names[] = {"running", "blocked", "suspended", "pending",
                                   "done"};
  return Names[size_t(Of)];
}

/// A task by itself, with its slices added up; jobs are tasks too. A parent may
/// come after its children. If its spawn was lost, At and In are null.
struct Task : Spawn, Times {
  static constexpr std::string_view Kind = "task";
  uint64_t Slices = 0;
  uint32_t Threads = 0;
  /// Unset if it never ran.
  std::optional<uint64_t> QueueNs;
  /// Set if it was profiled.
  std::optional<Usage> Used;
  /// It was on a thread when the log ended.
  bool Running = false;
  std::vector<Counter> Counters;
  /// If it is Running, Blocked or Suspended, WallNs reaches the end of the log.
  WorkState State = WorkState::Done;
  /// The part of RunNs inside waits.
  uint64_t BlockedNs = 0;
  /// An exception or a longjmp left it.
  bool Failed = false;
  /// It is a thread of a pool, and so has no parent and no job.
  bool Worker = false;

  Id id() const { return Record::Task; }
  bool isJob() const { return Job && Job->Task == id(); }
  std::optional<uint64_t> used(uint64_t Usage::*Figure) const {
    return Used ? std::optional(*Used.*Figure) : std::nullopt;
  }

  template <class Visit> void fields(Visit Field) const {
    Times::fields(Field);
    Field("parent", Parent);
    Field("stage", In);
    Field("site", At);
    Field("thread", Thread);
    Field("slices", Slices);
    Field("threads", Threads);
    Field("queue_ns", QueueNs);
    Field("cpu_ns", used(&Usage::CpuNs));
    Field("voluntary_switches", used(&Usage::VoluntarySwitches));
    Field("involuntary_switches", used(&Usage::InvoluntarySwitches));
    Field("minor_faults", used(&Usage::MinorFaults));
    Field("major_faults", used(&Usage::MajorFaults));
    Field("profiled", Profiled);
    Field("running", Running);
    Field("counters", Counters);
    Field("state", stateName(State));
    Field("blocked_ns", BlockedNs);
    Field("failed", Failed);
    Field("worker", Worker);
  }
};

/// A stretch of a task on a thread. A task's slices directly follow its Task
/// record, in order of time. TimeNs is the start.
struct Slice : Record {
  static constexpr std::string_view Kind = "slice";
  /// Null if unattributed. Lasts only for the call.
  const records::Task *Owner = nullptr;
  uint32_t Thread = 0;
  /// Nested slices are in WallNs, but not in RunNs.
  uint64_t WallNs = 0, RunNs = 0;
  /// It was still open, and is extended to the end of the log.
  bool Running = false;

  template <class Visit> void fields(Visit Field) const {
    Field("thread", Thread);
    Field("wall_ns", WallNs);
    Field("run_ns", RunNs);
    Field("running", Running);
  }
};

/// A task that was on a thread when the log ended. Unlike Task, it is found in
/// constant memory.
struct RunningTask : Spawn {
  static constexpr std::string_view Kind = "running_task";
  /// Of the open slice.
  uint32_t RunningOn = 0;
  uint64_t RunningForNs = 0;
};

/// A job with all its tasks added in. Jobs follow the process's tasks.
struct Job : Record, Times {
  static constexpr std::string_view Kind = "job";
  const Site *At = nullptr;
  /// Its own task included.
  uint64_t Tasks = 0;
  bool Running = false;
  std::vector<Counter> Counters;
  WorkState State = WorkState::Done;
  uint64_t BlockedNs = 0;
  /// An exception or a longjmp left its own task.
  bool Failed = false;
  /// The part of RunNs that its threads spent after its own task was over.
  uint64_t LateNs = 0;
  /// Its work in some other process was going on when that one's log stopped,
  /// at an end that is not known. So its times are lower bounds.
  bool PartCutShort = false;

  std::string_view name() const { return Record::Job->Name; }
  /// Set if a header named its trace.
  std::optional<std::string> traceId() const {
    const Trace &In = Record::Job->In;
    return In.Joined ? std::optional(In.id()) : std::nullopt;
  }

  template <class Visit> void fields(Visit Field) const {
    Times::fields(Field);
    Field("site", At);
    Field("tasks", Tasks);
    Field("running", Running);
    Field("counters", Counters);
    Field("state", stateName(State));
    Field("blocked_ns", BlockedNs);
    Field("failed", Failed);
    Field("late_ns", LateNs);
    Field("trace_id", traceId());
  }
};

/// A job that is not Done, found without assembling any task. TimeNs is its
/// start, and they come nearly in that order.
struct UnfinishedJob : Record {
  static constexpr std::string_view Kind = "unfinished_job";
  struct Step {
    /// "wait", "compile", "compile_wait", "await", "spawn" or "job".
    std::string_view What;
    /// Never null.
    const Site *At = nullptr;
    /// The function that blocks, or the compile's engine. Else empty.
    std::string_view Name;
  };
  WorkState State = WorkState::Running;
  /// From its start to the end of the log.
  uint64_t AgeNs = 0;
  /// The async stack of a task that has the job's state, innermost first: its
  /// open waits and compiles or its chain of co_awaits, and then its spawns.
  std::vector<Step> Steps;
};

/// One process's totals for a stage, whether or not its tasks are in the log.
struct StageTotals {
  static constexpr std::string_view Kind = "stage";
  /// Slices that ran for at least LowNs and less than HighNs.
  struct Bucket {
    uint64_t LowNs = 0, HighNs = 0, Slices = 0;

    template <class Visit> void fields(Visit Field) const {
      Field("low_ns", LowNs);
      Field("high_ns", HighNs);
      Field("slices", Slices);
    }
  };
  const Process *Proc = nullptr;
  /// Null for the work that belongs to no task.
  const Stage *In = nullptr;
  uint64_t Spawned = 0, Started = 0, Profiled = 0;
  uint64_t RunNs = 0, CompileNs = 0, MaxNs = 0;
  /// Ascending, without the empty ones.
  std::vector<Bucket> Histogram;

  template <class Visit> void fields(Visit Field) const {
    Field("stage", In);
    Field("spawned", Spawned);
    Field("started", Started);
    Field("profiled_tasks", Profiled);
    Field("run_ns", RunNs);
    Field("compile_ns", CompileNs);
    Field("max_ns", MaxNs);
    Field("histogram", Histogram);
  }
};

/// TimeNs is the start.
struct Compile : Record {
  static constexpr std::string_view Kind = "compile";
  std::string_view Engine;
  std::optional<std::string_view> Label;
  const Site *At = nullptr;
  uint32_t Thread = 0;
  /// Slices nested in the compile are in SpanNs, but not in WallNs.
  uint64_t WallNs = 0, SpanNs = 0;
  std::optional<uint64_t> CpuNs;
  bool Recompile = false;
  /// Why it failed, where the format says.
  std::string_view Failure;
  /// Where it began, where the format says.
  const Stack *Callers = nullptr;
  /// It was still open, and is extended to the end of the log. Its label and
  /// its CPU time are not known.
  bool Running = false;

  template <class Visit> void fields(Visit Field) const {
    Field("engine", Engine);
    Field("label", Label);
    Field("site", At);
    Field("thread", Thread);
    Field("wall_ns", WallNs);
    Field("cpu_ns", CpuNs);
    Field("recompile", Recompile);
    Field("failure", unlessEmpty(Failure));
    Field("running", Running);
  }
};

/// Time blocked on another thread's compile. TimeNs is the end.
struct CompileWait : Record {
  static constexpr std::string_view Kind = "compile_wait";
  uint32_t Thread = 0;
  uint64_t WaitNs = 0;

  template <class Visit> void fields(Visit Field) const {
    Field("thread", Thread);
    Field("compile_wait_ns", WaitNs);
  }
};

/// A call that a `waits` rule names, if it took a microsecond or more. TimeNs
/// is the start. It may lie inside a compile, or inside a wait for one.
struct Wait : Record {
  static constexpr std::string_view Kind = "wait";
  /// The function that was called, as its rule names it.
  std::string_view Name;
  const Site *At = nullptr;
  uint32_t Thread = 0;
  /// Nested slices and compiles are in WallNs, but not in BlockedNs.
  uint64_t WallNs = 0, BlockedNs = 0;
  /// It was still open, and is extended to the end of the log.
  bool Running = false;

  template <class Visit> void fields(Visit Field) const {
    Field("name", Name);
    Field("site", At);
    Field("thread", Thread);
    Field("wall_ns", WallNs);
    Field("blocked_ns", BlockedNs);
    Field("running", Running);
  }
};

/// A coroutine's suspension that has ended. TimeNs is the resumption, at which
/// a slice of the task starts on Thread.
struct Suspension : Record {
  static constexpr std::string_view Kind = "suspension";
  /// The co_await or co_yield; before the first statement, the function. For a
  /// library's coroutine, the user's co_await that started it, or null.
  const Site *At = nullptr;
  uint32_t Thread = 0;
  /// The task that was current on that thread, and so resumed it, if any.
  Id Resumer;

  template <class Visit> void fields(Visit Field) const {
    Field("site", At);
    Field("thread", Thread);
    Field("resumer", Resumer);
  }
};

struct Sample : Record {
  static constexpr std::string_view Kind = "sample";
  const Stage *In = nullptr;
  uint32_t Thread = 0;
  /// The CPU time that it stands for.
  uint64_t CpuNs = 0;
  /// Never null; equal stacks are one object.
  const Stack *Frames = nullptr;

  template <class Visit> void fields(Visit Field) const {
    Field("stage", In);
    Field("thread", Thread);
    Field("cpu_ns", CpuNs);
    Field("frames", Frames);
  }
};

/// From tasktrail::event. Data is whatever the program gave, often JSON.
struct Event : Record {
  static constexpr std::string_view Kind = "event";
  std::string_view Name, Data;
  uint32_t Thread = 0;
  bool Cut = false;

  template <class Visit> void fields(Visit Field) const {
    Field("name", Name);
    Field("thread", Thread);
    Field("cut", Cut);
    Field("data", Bytes{Data});
  }
};

/// From tasktrail::artifact. Name is the user's text, not a safe file name.
struct Artifact : Record {
  static constexpr std::string_view Kind = "artifact";
  std::string_view Name, Payload;
  /// Such as "json", where the format says.
  std::string_view Encoding;
  bool Cut = false;

  template <class Visit> void fields(Visit Field) const {
    Field("name", Name);
    Field("encoding", unlessEmpty(Encoding));
    Field("cut", Cut);
    Field("data", Bytes{Payload});
  }
};

/// Url is the user's text, and has not been checked.
struct Link : Record {
  static constexpr std::string_view Kind = "link";
  std::string_view Name, Url;

  template <class Visit> void fields(Visit Field) const {
    Field("name", Name);
    Field("url", Url);
  }
};

/// A record of a kind that its reader has no type for.
struct Other : Record {
  static constexpr std::string_view Kind = "other";
  std::string_view Name, Json, Payload;

  template <class Visit> void fields(Visit Field) const {
    Field("name", Name);
    Field("data", Json);
  }
};

/// Damage, a loss or a failed parser. It may come at any point.
struct Problem {
  static constexpr std::string_view Kind = "problem";
  /// Null if it concerns no one process.
  const Process *Proc = nullptr;
  /// As in "truncated".
  std::string_view Name;
  /// The place and the cause, for people.
  std::string_view Detail;
  uint64_t Count = 1;

  template <class Visit> void fields(Visit Field) const {
    Field("name", Name);
    Field("detail", Detail);
    Field("count", Count);
  }
};

/// How much a process's log holds, whichever kinds were asked for.
struct Census {
  static constexpr std::string_view Kind = "census";
  const Process *Proc = nullptr;
  uint64_t Records = 0, Registrations = 0, Tasks = 0, Jobs = 0, Compiles = 0;
  uint64_t Samples = 0;
  /// The last time in the log.
  uint64_t EndNs = 0;
  /// Under a selection, all of this is of the selected records, and this is the
  /// time of the first.
  uint64_t StartNs = 0;

  template <class Visit> void fields(Visit Field) const {
    Field("records", Records);
    Field("registrations", Registrations);
    Field("tasks", Tasks);
    Field("jobs", Jobs);
    Field("compiles", Compiles);
    Field("samples", Samples);
    Field("time_ns", EndNs);
  }
};

/// The kinds that `tasktrail export --to=jsonl` writes.
using ExportedKinds =
    Kinds<Process, Registration, Duplicate, Task, Slice, Job, StageTotals,
          Compile, CompileWait, Wait, Suspension, Sample, Event, Artifact, Link,
          Other, Problem, Census>;

} // namespace tasktrail::records

#endif

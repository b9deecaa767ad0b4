/// \file
/// For programs that want their own figures, or their own records in the log.
///
/// This header needs C++11 and `-ltasktrail`. It works with GCC and without the
/// plugin, though only the plugin makes a job follow spawns and `co_await`.
/// With `TASKTRAIL_DISABLE` defined, everything here does nothing and there is
/// nothing to link. Every function may be called from any thread.

#ifndef TASKTRAIL_TASKTRAIL_H
#define TASKTRAIL_TASKTRAIL_H

#include "annotations.h"
#include "detail/header_abi.h"
#include <chrono>
#include <exception>
#include <string.h>
#include <string>
#include <vector>

// The two forms have different names, so one program may contain both.
#ifdef TASKTRAIL_DISABLE
#define TASKTRAIL_NAMESPACE disabled
#define TASKTRAIL_IF(Condition) false
#else
#define TASKTRAIL_NAMESPACE enabled
#define TASKTRAIL_IF(Condition) (Condition)
#endif
#define TASKTRAIL_IS_ON                                                        \
  TASKTRAIL_IF(__atomic_load_n(&__tasktrail_on, __ATOMIC_RELAXED) != 0)

// A member with a default may be left out without a warning, but in C++11 its
// struct would be no aggregate.
#if __cplusplus >= 201402L
#define TASKTRAIL_OPTIONAL = {}
#else
#define TASKTRAIL_OPTIONAL
#endif

namespace tasktrail {
inline namespace TASKTRAIL_NAMESPACE {

/// A text argument: a C string, or anything with `data()` and `size()`. It is
/// copied before the call returns.
class TextArgument {
public:
  TextArgument() noexcept = default;
  TextArgument(const char *Text) noexcept
      : Raw{Text, Text ? strlen(Text) : 0} {}
  TextArgument(const char *Data, size_t Size) noexcept
      : Raw{Data ? Data : "", Data ? Size : 0} {}
  template <class String,
            class = decltype(std::declval<const String &>().data())>
  TextArgument(const String &Text)
      : TextArgument(Text.data(), static_cast<size_t>(Text.size())) {}

  operator tasktrail_text() const noexcept { return Raw; }

private:
  tasktrail_text Raw = {nullptr, 0};
};

/// The site of a job or compile. A helper can take one as a default argument
/// and pass it on, so that its caller is the site.
class Place {
public:
  /// The place of the call, or of the call whose default argument this is.
  static Place current(const char *File = __builtin_FILE(),
                       unsigned Line = __builtin_LINE(),
                       const char *Function = __builtin_FUNCTION()) noexcept {
    Place Result;
    Result.Raw = {File, Function, Line};
    return Result;
  }

  operator const tasktrail_place *() const noexcept { return &Raw; }

private:
  tasktrail_place Raw = {nullptr, nullptr, 0};
};

/// Starts counting in memory, with no log unless `TASKTRAIL_OPTIONS` asks for
/// one. After disable(), resumes.
inline void enable() noexcept {
  if (TASKTRAIL_IF(true))
    __tasktrail_enable();
}

/// Records nothing new until enable(). What is under way still ends normally.
inline void disable() noexcept {
  if (TASKTRAIL_IF(true))
    __tasktrail_disable();
}

/// Starts the run: with `start=run`, writes out what was held in memory.
inline void start() noexcept {
  if (TASKTRAIL_IS_ON)
    __tasktrail_start();
}

/// How often the runtime has met one of its limits. While this is 0, the
/// figures in this header are complete.
inline uint64_t losses() noexcept {
  return TASKTRAIL_IS_ON ? __tasktrail_losses() : 0;
}

/// Totals of the compiles that have finished.
struct CompileFigures {
  /// Time inside compiles, less any other task that ran meanwhile.
  std::chrono::nanoseconds Time;
  /// The part of Time that repeated an earlier engine and label.
  std::chrono::nanoseconds RecompileTime;
  /// Time blocked on a compile that another thread was running.
  std::chrono::nanoseconds WaitTime;
  uint64_t Count;

  explicit CompileFigures(const tasktrail_compile_figures &Raw) noexcept
      : Time(static_cast<int64_t>(Raw.compile_ns)),
        RecompileTime(static_cast<int64_t>(Raw.recompile_ns)),
        WaitTime(static_cast<int64_t>(Raw.wait_ns)), Count(Raw.count) {}
};

/// Reads a job's figures. It may be copied, and kept after the job has ended:
/// the figures last until some 20,000 later jobs have begun, and then read as
/// 0.
class JobView {
public:
  /// Of no job.
  JobView() noexcept = default;

  /// Whether there is a job, and its figures are in memory.
  explicit operator bool() const noexcept {
    tasktrail_compile_figures Unused = {};
    return TASKTRAIL_IF(Number != 0) &&
           __tasktrail_read_job(Number, false, &Unused);
  }

  /// Of the job and all its tasks, but not of other jobs below it.
  CompileFigures compiles() const noexcept { return read(false); }
  /// Of the job itself, leaving out the tasks that it spawned.
  CompileFigures ownCompiles() const noexcept { return read(true); }

  /// \name Shorthands for the fields of compiles() and ownCompiles().
  /// @{
  std::chrono::nanoseconds compileTime() const noexcept {
    return compiles().Time;
  }
  std::chrono::nanoseconds ownCompileTime() const noexcept {
    return ownCompiles().Time;
  }
  std::chrono::nanoseconds recompileTime() const noexcept {
    return compiles().RecompileTime;
  }
  std::chrono::nanoseconds compileWaitTime() const noexcept {
    return compiles().WaitTime;
  }
  uint64_t compileCount() const noexcept { return compiles().Count; }
  /// @}

  /// What the job and its tasks have given count() under this name.
  int64_t counter(TextArgument Name) const noexcept {
    return TASKTRAIL_IF(Number != 0) ? __tasktrail_read_counter(Number, Name)
                                     : 0;
  }

private:
  friend class Job;
  friend JobView currentJob() noexcept;

  CompileFigures read(bool OwnOnly) const noexcept {
    tasktrail_compile_figures Raw = {};
    if (TASKTRAIL_IF(Number != 0))
      __tasktrail_read_job(Number, OwnOnly, &Raw);
    return CompileFigures(Raw);
  }

  uint64_t Number = 0;
};

/// The nearest job above the caller, whether a Job or a rule made it.
inline JobView currentJob() noexcept {
  JobView Result;
  if (TASKTRAIL_IS_ON)
    Result.Number = __tasktrail_current_job();
  return Result;
}

/// The W3C `traceparent` header to send with a call to another service, which
/// puts that call below the current job. It is empty outside any job, and
/// lasts as long as a JobView's figures. Without a log, a job passes on the
/// header that it came with.
inline std::string traceParent() {
  char Header[55] = {};
  if (TASKTRAIL_IS_ON &&
      __tasktrail_trace_parent(__tasktrail_current_job(), Header))
    return std::string(Header, sizeof(Header));
  return std::string();
}

namespace detail {

/// Closes whatever its owner opened in it.
struct OpenScope : tasktrail_scope {
  OpenScope() noexcept : tasktrail_scope() {}
  OpenScope(const OpenScope &) = delete;
  OpenScope &operator=(const OpenScope &) = delete;
  ~OpenScope() {
    noteExceptions(/*Closing=*/true);
    if (TASKTRAIL_IF(serial != 0))
      __tasktrail_close(this);
  }

  void noteExceptions(bool Closing) const noexcept {
#ifdef __cpp_lib_uncaught_exceptions
    if (TASKTRAIL_IF(serial != 0) && std::uncaught_exceptions() != 0)
      __tasktrail_unwinding(this, std::uncaught_exceptions(), Closing);
#else
    static_cast<void>(Closing);
#endif
  }
};

inline CompileFigures readProcess(bool OutsideJobsOnly) noexcept {
  tasktrail_compile_figures Raw = {};
  if (TASKTRAIL_IS_ON)
    __tasktrail_read_process(OutsideJobsOnly, &Raw);
  return CompileFigures(Raw);
}

} // namespace detail

/// Of every compile in the process.
inline CompileFigures processCompiles() noexcept {
  return detail::readProcess(false);
}

/// Of the compiles that were in no job. With the jobs', they make the
/// process's.
inline CompileFigures compilesOutsideJobs() noexcept {
  return detail::readProcess(true);
}

/// What a Job may be given besides its name.
struct JobOptions {
  /// Jobs of one kind share it. By default, the name of the calling function.
  TextArgument Group TASKTRAIL_OPTIONAL;
  /// The W3C `traceparent` header of the request. A malformed one is ignored.
  TextArgument TraceParent TASKTRAIL_OPTIONAL;
};

/// Makes the rest of its scope a job, with all the tasks spawned from there.
/// It may be held across `co_await`.
class Job : public JobView {
public:
  explicit Job(TextArgument Name, Place Site = Place::current()) noexcept {
    if (TASKTRAIL_IS_ON)
      __tasktrail_open_job(&Scope, Name, Site);
    Scope.noteExceptions(/*Closing=*/false);
    Number = Scope.job;
  }

  /// As in `Job Request(Id, {.Group = Route})`.
  // A template, so that `Job(Name, {})` is not ambiguous.
  template <class = void>
  Job(TextArgument Name, const JobOptions &Options,
      Place Site = Place::current()) noexcept {
    tasktrail_job_options Raw = {sizeof(Raw), Options.Group,
                                 Options.TraceParent};
    if (TASKTRAIL_IS_ON)
      __tasktrail_open_job_with(&Scope, Name, &Raw, Site);
    Scope.noteExceptions(/*Closing=*/false);
    Number = Scope.job;
  }

private:
  detail::OpenScope Scope;
};

/// Names the stage of the tasks that are spawned in its scope, unless their
/// rule names one. It may be held across `co_await`.
class Stage {
public:
  explicit Stage(TextArgument Name) noexcept {
    if (TASKTRAIL_IS_ON)
      __tasktrail_open_stage(&Scope, Name);
  }

private:
  detail::OpenScope Scope;
};

/// Charges its scope to the current task as one compile. Inside another compile
/// of the task it does nothing, and a suspension ends it.
class CompileScope {
public:
  /// \param Engine What is compiling, such as "expr".
  /// \param Label What is compiled. To repeat one is a recompile.
  explicit CompileScope(TextArgument Engine, TextArgument Label = {},
                        Place Site = Place::current()) noexcept {
    if (TASKTRAIL_IS_ON)
      __tasktrail_open_compile(&Scope, Engine, Label, Site);
    Scope.noteExceptions(/*Closing=*/false);
  }

private:
  detail::OpenScope Scope;
};

/// Adds to a counter of the current task and job.
inline void count(TextArgument Name, int64_t Amount = 1) noexcept {
  if (TASKTRAIL_IS_ON)
    __tasktrail_count(Name, Amount);
}

/// Logs a record of the program's own kind. Data is usually a JSON object.
inline void event(TextArgument Kind, TextArgument Data = {}) noexcept {
  if (TASKTRAIL_IS_ON)
    __tasktrail_event(Kind, Data);
}

/// Logs a payload, such as a query plan, under the current job.
inline void artifact(TextArgument Name, TextArgument Payload) noexcept {
  if (TASKTRAIL_IS_ON)
    __tasktrail_artifact(Name, Payload);
}

/// One add to a registry. Its texts last as long as the process.
struct Registration {
  enum Status : unsigned char {
    Active = tasktrail_key_active,
    /// The registry kept another add of the same key.
    Shadowed = tasktrail_key_shadowed,
    Removed = tasktrail_key_removed,
  };

  const char *File;
  unsigned Line;
  unsigned Column;
  /// Null outside any function.
  const char *Function;
  /// The outermost macro, or null.
  const char *Macro;
  /// The path of the executable or library.
  const char *Object;
  Status State;
};

/// The key's registrations, oldest first. Only those made while recording or
/// after enable() are known.
inline std::vector<Registration> where(TextArgument Registry,
                                       TextArgument Key) {
  std::vector<tasktrail_registration> Found;
  size_t Count = 0;
  while (TASKTRAIL_IS_ON &&
         (Count = __tasktrail_where(Registry, Key, Found.data(),
                                    Found.size())) > Found.size())
    Found.resize(Count * 2);
  std::vector<Registration> Result;
  while (Count) {
    const tasktrail_registration &Raw = Found[--Count];
    Result.push_back({Raw.file, Raw.line, Raw.column, Raw.function, Raw.macro,
                      Raw.object,
                      static_cast<Registration::Status>(Raw.state)});
  }
  return Result;
}

} // namespace TASKTRAIL_NAMESPACE
} // namespace tasktrail

#undef TASKTRAIL_IF
#undef TASKTRAIL_IS_ON
#undef TASKTRAIL_NAMESPACE
#undef TASKTRAIL_OPTIONAL

#endif

// The recording options: one table, and the parser for TASKTRAIL_OPTIONS.
//
// The runtime and `tasktrail run` both use this file, so they accept the same
// values. It allocates nothing and needs no C++ library at link time.

#ifndef TASKTRAIL_OPTIONS_H
#define TASKTRAIL_OPTIONS_H

#include "option_pairs.h"
#include "selection.h"
#include <stdio.h>
#include <stdlib.h>

namespace tasktrail {

constexpr char OptionsVariable[] = "TASKTRAIL_OPTIONS";
/// Open MPI sends other nodes only the variables whose names start like this,
/// so `run` sets it too, and a rank falls back on it.
constexpr char ForwardedOptionsVariable[] = "OMPI_TASKTRAIL_OPTIONS";

/// Field, name, type, default, form of the value, help. A Choice's form lists
/// its words in the order of its enumerators.
#define TASKTRAIL_OPTION_TABLE(OPTION)                                         \
  OPTION(Dir, "dir", Path, "", "DIR", "Where logs go, one file per process")   \
  OPTION(Start, "start", Choice<StartMode>, "run", "run|now|attach",           \
         "Open the log when the first task starts, at once, or on attach")     \
  OPTION(DryRun, "dry_run", Flag, "0", "0|1",                                  \
         "Log what is registered before main, then exit without running it")   \
  OPTION(Detail, "detail", Choice<DetailLevel>, "trace", "trace|count",        \
         "Log every task, or only the totals of each stage")                   \
  OPTION(Callers, "callers", Number<64>, "5", "N",                             \
         "Caller frames kept per registration")                                \
  OPTION(Labels, "labels", Choice<LabelMode>, "hash", "hash|full",             \
         "Log user data in compile labels, such as SQL, as a hash or in full") \
  OPTION(Stages, "stages", List<selection::ListKind::Names>, "", "LIST",       \
         "Profile these stages: names, globs and ranges, as join,scan*,3-5")   \
  OPTION(Jobs, "jobs", List<selection::ListKind::Names>, "", "LIST",           \
         "Profile these jobs: names, globs and ranges")                        \
  OPTION(TaskLimit, "task_limit", Number<UINT32_MAX>, "0", "N",                \
         "Profile this many tasks of each selected stage; 0 is all")           \
  OPTION(Seconds, "seconds", List<selection::ListKind::Seconds>, "", "RANGES", \
         "Profile tasks spawned in these seconds of the run, as 0.5-2,60-90")  \
  OPTION(Ranks, "ranks", List<selection::ListKind::Numbers>, "", "RANGES",     \
         "Record only these ranks, as 0,4-7")                                  \
  OPTION(SampleHz, "sample_hz", Number<100000>, "997", "N",                    \
         "Stack samples per CPU second of a profiled task; 0 takes none")      \
  OPTION(MaxSize, "max_size", Size, "1G", "SIZE",                              \
         "The largest log of one process")                                     \
  OPTION(Keep, "keep", Choice<KeepMode>, "first", "first|last",                \
         "Which records a log keeps at max_size: the oldest or the newest")    \
  OPTION(Clock, "clock", Choice<ClockSource>, "auto", "auto|monotonic",        \
         "Use the CPU's counter where it is reliable, or CLOCK_MONOTONIC")     \
  OPTION(Sampler, "sampler", Choice<SamplerKind>, "auto", "auto|perf|timer",   \
         "Sample with perf_event_open where permitted, or with a CPU timer")

enum class StartMode : uint8_t { Run, Now, Attach };
enum class KeepMode : uint8_t { First, Last };
enum class DetailLevel : uint8_t { Trace, Count };
enum class LabelMode : uint8_t { Hash, Full };
enum class ClockSource : uint8_t { Auto, Monotonic };
enum class SamplerKind : uint8_t { Auto, Perf, Timer };

/// The types in the table. Each reads Error.Value, or says why it cannot.
namespace option_types {

struct Path {
  using Type = std::string_view;
  static bool parse(const char * /*Form*/, Type &Result, OptionError &Error) {
    if (Error.Value.size() > 1 && Error.Value[0] == '~' &&
        Error.Value[1] == '/')
      return Error.refuse("the shell did not expand ~; write $HOME instead");
    Result = Error.Value;
    return true;
  }
};

template <class Enum> struct Choice {
  using Type = Enum;
  static bool parse(const char *Form, Type &Result, OptionError &Error) {
    int Index = typed::indexOfWord(typed::trim(Error.Value), Form);
    if (Index < 0)
      return Error.refuse("expected ", Form);
    Result = static_cast<Enum>(Index);
    return true;
  }
};

struct Flag {
  using Type = bool;
  static bool parse(const char *Form, Type &Result, OptionError &Error) {
    int Index = typed::indexOfWord(typed::trim(Error.Value),
                                   "0|1|false|true|no|yes|off|on");
    if (Index < 0)
      return Error.refuse("expected ", Form);
    Result = Index % 2;
    return true;
  }
};

template <uint32_t Max> struct Number {
  using Type = uint32_t;
  static bool parse(const char * /*Form*/, Type &Result, OptionError &Error) {
    uint64_t Value = 0;
    if (typed::parseNumber(typed::trim(Error.Value), Value) && Value <= Max) {
      Result = static_cast<Type>(Value);
      return true;
    }
    char Limit[16];
    snprintf(Limit, sizeof(Limit), "%u", Max);
    return Error.refuse("expected a whole number from 0 to ", Limit);
  }
};

struct Size {
  using Type = uint64_t;
  static bool parse(const char * /*Form*/, Type &Result, OptionError &Error) {
    uint64_t Bytes = 0;
    if (!typed::Quantity(Error.Value).toBytes(Bytes))
      return Error.refuse("expected a size, as in 512K, 64M or 1.5G");
    if (Bytes < 4096 || Bytes > uint64_t(1) << 50)
      return Error.refuse("expected a size from 4K to 1024T");
    Result = Bytes;
    return true;
  }
};

template <selection::ListKind Kind> struct List {
  using Type = std::string_view;
  static bool parse(const char * /*Form*/, Type &Result, OptionError &Error) {
    if (const char *Fault = selection::check(Error.Value, Kind))
      return Error.refuse(Fault);
    Result = typed::trim(Error.Value);
    return true;
  }
};

} // namespace option_types

inline constexpr OptionInfo OptionTable[] = {
#define TASKTRAIL_OPTION_INFO(Field, Name, Kind, Default, Form, Help)          \
  {Name,                                                                       \
   Default,                                                                    \
   Form,                                                                       \
   Help,                                                                       \
   std::string_view(#Kind) == "Flag",                                          \
   std::string_view(#Kind).find("List") == 0},
    TASKTRAIL_OPTION_TABLE(TASKTRAIL_OPTION_INFO)
#undef TASKTRAIL_OPTION_INFO
};

inline const OptionInfo *findOption(std::string_view Name) {
  for (const OptionInfo &Info : OptionTable)
    if (typed::isWord(Name, Info.Name))
      return &Info;
  return nullptr;
}

/// The options' values. Texts point into what was parsed.
struct Options {
#define TASKTRAIL_OPTION_FIELD(Field, Name, Kind, Default, Form, Help)         \
  option_types::Kind::Type Field = {};
  TASKTRAIL_OPTION_TABLE(TASKTRAIL_OPTION_FIELD)
#undef TASKTRAIL_OPTION_FIELD

  static Options defaults() {
    Options Result;
    OptionError Unused;
    for (const OptionInfo &Info : OptionTable)
      Result.set(Info.Name, Info.Default, Unused);
    return Result;
  }

  /// Whether tasks are chosen for profiling, and the others only counted.
  bool profiling() const {
    return !Stages.empty() || !Jobs.empty() || TaskLimit || !Seconds.empty();
  }

  /// Sets one option from its value, which has no quotes to remove.
  bool set(std::string_view Option, std::string_view Value,
           OptionError &Error) {
    Error.Name = Option;
    Error.Value = Value;
#define TASKTRAIL_OPTION_SET(Field, Name, Kind, Default, Form, Help)           \
  if (typed::isWord(Option, Name))                                             \
    return option_types::Kind::parse(Form, Field, Error);
    TASKTRAIL_OPTION_TABLE(TASKTRAIL_OPTION_SET)
#undef TASKTRAIL_OPTION_SET
    return Error.refuse("no such option; `tasktrail run --help` lists them");
  }

  /// Applies a value of TASKTRAIL_OPTIONS, removing its quotes in place.
  bool parse(char *Text, OptionError &Error) {
    for (OptionPairs Pairs(Text, findOption); !Pairs.atEnd();)
      if (!Pairs.take(Error) || !set(Error.Name, Error.Value, Error))
        return false;
    return true;
  }
};

/// The options in the environment, or null. A set-uid program has none.
inline const char *optionsInEnvironment() {
  const char *Text = secure_getenv(OptionsVariable);
  return !Text && getenv("OMPI_COMM_WORLD_RANK")
             ? secure_getenv(ForwardedOptionsVariable)
             : Text;
}

/// The rank that torchrun, MPI or Slurm gave this process, or -1.
inline int32_t launcherRank() {
  // The innermost launcher wins. But a cluster may set RANK for a whole node,
  // and sbatch sets SLURM_PROCID for a whole script, so those two come early
  // only beside a variable that shows a launcher set them.
  struct Source {
    const char *Rank, *Witness = Rank;
  };
  static constexpr Source Sources[] = {{"RANK", "TORCHELASTIC_RUN_ID"},
                                       {"OMPI_COMM_WORLD_RANK"},
                                       {"PMIX_RANK"},
                                       {"PMI_RANK"},
                                       {"MV2_COMM_WORLD_RANK"},
                                       {"RANK", "LOCAL_RANK"},
                                       {"SLURM_PROCID", "SLURM_STEP_ID"},
                                       {"RANK"},
                                       {"SLURM_PROCID"}};
  for (const Source &From : Sources) {
    const char *Value = getenv(From.Rank);
    uint64_t Rank = 0;
    if (Value && getenv(From.Witness) && typed::parseNumber(Value, Rank) &&
        Rank <= INT32_MAX)
      return static_cast<int32_t>(Rank);
  }
  return -1;
}

} // namespace tasktrail

#endif

// The recording options: one table, and the parser for TASKTRAIL_OPTIONS.
//
// The runtime and `tasktrail run` both use this file, so they accept the same
// values. It allocates nothing and needs no C++ library at link time.
//
// The variable holds name=value pairs separated by colons; of two with the same
// name, the later wins. As in a shell, any part of a value may stand in single
// or double quotes, which hide colons and the other kind of quote.

#ifndef TASKTRAIL_OPTIONS_H
#define TASKTRAIL_OPTIONS_H

#include "selection.h"
#include <stdio.h>
#include <stdlib.h>

namespace tasktrail {

constexpr char OptionsVariable[] = "TASKTRAIL_OPTIONS";

/// Field, name, type, default, form of the value, help. A Choice's form lists
/// its words in the order of its enumerators.
#define TASKTRAIL_OPTION_TABLE(OPTION)                                         \
  OPTION(Dir, "dir", Path, "", "DIR", "Where logs go, one file per process")   \
  OPTION(Start, "start", Choice<StartMode>, "run", "run|now",                  \
         "Open the log when the first task starts, or at once")                \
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
         "The largest log of one process; past it only stage totals go on")    \
  OPTION(Clock, "clock", Choice<ClockSource>, "auto", "auto|monotonic",        \
         "Use the CPU's counter where it is reliable, or CLOCK_MONOTONIC")     \
  OPTION(Sampler, "sampler", Choice<SamplerKind>, "auto", "auto|perf|timer",   \
         "Sample with perf_event_open where permitted, or with a CPU timer")

enum class StartMode : uint8_t { Run, Now };
enum class DetailLevel : uint8_t { Trace, Count };
enum class LabelMode : uint8_t { Hash, Full };
enum class ClockSource : uint8_t { Auto, Monotonic };
enum class SamplerKind : uint8_t { Auto, Perf, Timer };

struct OptionInfo {
  const char *Name;
  const char *Default;
  const char *Form;
  const char *Help;
  /// A command line may give it with no value, to mean 1.
  bool IsFlag;
};

/// Why an option was refused. It points into the text that was given.
struct OptionError {
  std::string_view Name;
  std::string_view Value;
  char Reason[96];

  /// Writes "bad option NAME=VALUE: REASON", as snprintf would.
  int print(char *Buffer, size_t Size) const {
    auto Shown = [](std::string_view Text) {
      return static_cast<int>(Text.size() < 200 ? Text.size() : 200);
    };
    return snprintf(Buffer, Size, "bad option %.*s=%.*s: %s", Shown(Name),
                    Name.data(), Shown(Value), Value.data(), Reason);
  }

  /// Returns false, for the parser to pass on.
  bool refuse(const char *Why, const char *Detail = "") {
    snprintf(Reason, sizeof(Reason), "%s%s", Why, Detail);
    return false;
  }
};

/// The types in the table. Each reads Error.Value, or says why it cannot.
namespace option_types {

struct Path {
  using Type = std::string_view;
  static bool parse(const char * /*Form*/, Type &Result, OptionError &Error) {
    Result = Error.Value;
    return true;
  }
};

template <class Enum> struct Choice {
  using Type = Enum;
  static bool parse(const char *Form, Type &Result, OptionError &Error) {
    std::string_view Words = Form;
    for (unsigned Index = 0; !Words.empty(); ++Index)
      if (selection::takeUntil(Words, '|') == selection::trim(Error.Value)) {
        Result = static_cast<Enum>(Index);
        return true;
      }
    return Error.refuse("expected ", Form);
  }
};

struct Flag {
  using Type = bool;
  static bool parse(const char *Form, Type &Result, OptionError &Error) {
    return Choice<bool>::parse("false|true", Result, Error) ||
           Choice<bool>::parse(Form, Result, Error);
  }
};

template <uint32_t Max> struct Number {
  using Type = uint32_t;
  static bool parse(const char * /*Form*/, Type &Result, OptionError &Error) {
    uint64_t Value = 0;
    if (selection::parseNumber(selection::trim(Error.Value), Value) &&
        Value <= Max) {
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
    std::string_view Text = selection::trim(Error.Value);
    size_t Digits = 0;
    while (Digits != Text.size() && selection::isDigit(Text[Digits]))
      ++Digits;
    std::string_view Unit =
        selection::trim({Text.data() + Digits, Text.size() - Digits});
    unsigned Shift = 0;
    for (unsigned I = 0; I != 4 && !Unit.empty() && !Shift; ++I)
      if (Unit[0] == "KMGT"[I] || Unit[0] == "kmgt"[I]) {
        Shift = 10 * (I + 1);
        Unit.remove_prefix(1);
      }
    uint64_t Count = 0;
    if (!selection::parseNumber({Text.data(), Digits}, Count) ||
        !(Unit.empty() || Unit == "B" || (Shift && Unit == "iB")))
      return Error.refuse("expected a size, as in 512K, 64M or 2G");
    if (Count > uint64_t(1) << (50 - Shift) || Count << Shift < 4096)
      return Error.refuse("expected a size from 4K to 1024T");
    Result = Count << Shift;
    return true;
  }
};

template <selection::ListKind Kind> struct List {
  using Type = std::string_view;
  static bool parse(const char * /*Form*/, Type &Result, OptionError &Error) {
    if (const char *Fault = selection::check(Error.Value, Kind))
      return Error.refuse(Fault);
    Result = selection::trim(Error.Value);
    return true;
  }
};

} // namespace option_types

inline constexpr OptionInfo OptionTable[] = {
#define TASKTRAIL_OPTION_INFO(Field, Name, Kind, Default, Form, Help)          \
  {Name, Default, Form, Help, std::string_view(#Kind) == "Flag"},
    TASKTRAIL_OPTION_TABLE(TASKTRAIL_OPTION_INFO)
#undef TASKTRAIL_OPTION_INFO
};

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
  if (Option == (Name))                                                        \
    return option_types::Kind::parse(Form, Field, Error);
    TASKTRAIL_OPTION_TABLE(TASKTRAIL_OPTION_SET)
#undef TASKTRAIL_OPTION_SET
    return Error.refuse("no such option; `tasktrail run --help` lists them");
  }

  /// Applies a value of TASKTRAIL_OPTIONS, removing its quotes in place.
  bool parse(char *Text, OptionError &Error) {
    while (*Text) {
      char *Start = Text;
      char *End = Text;
      char Quote = 0;
      for (; *Text && (Quote || *Text != ':'); ++Text) {
        if (Quote ? *Text == Quote : *Text == '\'' || *Text == '"')
          Quote = Quote ? '\0' : *Text;
        else
          *End++ = *Text;
      }
      Text += *Text == ':';
      std::string_view Value(Start, End - Start);
      if (!Quote && selection::trim(Value).empty())
        continue;
      size_t Size = Value.size();
      std::string_view Name = selection::takeUntil(Value, '=');
      Error.Name = selection::trim(Name);
      Error.Value = Value;
      if (Quote)
        return Error.refuse("a quote is not closed");
      if (Name.size() == Size)
        return Error.refuse("expected name=value; quote a value with a colon");
      if (!set(Error.Name, Value, Error))
        return false;
    }
    return true;
  }
};

/// The rank that torchrun, MPI or Slurm gave this process, or -1.
inline int32_t launcherRank() {
  for (const char *Name : {"RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK",
                           "PMI_RANK", "MV2_COMM_WORLD_RANK", "SLURM_PROCID"}) {
    const char *Value = getenv(Name);
    uint64_t Rank = 0;
    if (Value && selection::parseNumber(Value, Rank) && Rank <= INT32_MAX)
      return static_cast<int32_t>(Rank);
  }
  return -1;
}

/// Adds one pair to a value of TASKTRAIL_OPTIONS, quoted so that any Value
/// reads back unchanged.
template <class String>
void appendOption(String &Text, std::string_view Name, std::string_view Value) {
  if (!Text.empty())
    Text += ':';
  Text.append(Name.data(), Name.size());
  Text += '=';
  if (Value.find_first_of(":'\"") == std::string_view::npos) {
    Text.append(Value.data(), Value.size());
    return;
  }
  Text += '\'';
  for (char C : Value) {
    if (C == '\'')
      Text += "'\"'\"'";
    else
      Text += C;
  }
  Text += '\'';
}

} // namespace tasktrail

#endif

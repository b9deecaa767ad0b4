// The kinds of record that only TORCH_TRACE logs have.

#ifndef TASKTRAIL_READER_TORCH_RECORDS_H
#define TASKTRAIL_READER_TORCH_RECORDS_H

#include "tasktrail/records.h"

namespace tasktrail::torch {

/// Process::Format of these logs.
constexpr std::string_view FormatName = "TORCH_TRACE";
/// Event::Name of a Chrome trace event.
constexpr std::string_view ChromeEventName = "chromium_event";

/// Where a compile began, whether or not it ever ended.
struct CompileStart : records::Record {
  static constexpr std::string_view Kind = "compile_start";
  /// Never null.
  const records::Stack *Callers = nullptr;

  template <class Visit> void fields(Visit Field) const {
    Field("frames", Callers);
  }
};

/// A Chrome event with its end, on the log's own clock. TimeNs is the start.
struct Phase : records::Record {
  static constexpr std::string_view Kind = "phase";
  std::string_view Name;
  uint32_t Thread = 0;
  /// 0 for an instant.
  uint64_t WallNs = 0;

  template <class Visit> void fields(Visit Field) const {
    Field("name", Name);
    Field("thread", Thread);
    Field("wall_ns", WallNs);
  }
};

using ExportedKinds = records::Kinds<CompileStart, Phase>;

} // namespace tasktrail::torch

#endif

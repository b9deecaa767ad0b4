// Reads the body of a compilation_metrics record, whose fields have changed
// between versions of PyTorch.

#ifndef TASKTRAIL_READER_TORCH_METRICS_H
#define TASKTRAIL_READER_TORCH_METRICS_H

#include "reader/torch/Calendar.h"
#include "reader/torch/PythonJson.h"

namespace tasktrail::torch {

/// A time that older logs give in seconds and newer ones in microseconds.
inline std::optional<uint64_t>
durationOf(Json Metrics, const char *InSeconds,
           std::initializer_list<const char *> InMicroseconds) {
  if (auto Seconds = field<double>(Metrics, InSeconds))
    return nanosecondsOf(*Seconds);
  for (const char *Name : InMicroseconds)
    if (auto Microseconds = field<double>(Metrics, Name))
      return nanosecondsOf(*Microseconds / 1e6);
  return std::nullopt;
}

inline std::optional<uint64_t> compileNs(Json Metrics) {
  return durationOf(Metrics, "entire_frame_compile_time_s",
                    {"dynamo_cumulative_compile_time_us",
                     "backward_cumulative_compile_time_us", "duration_us"});
}

/// Empty if the compile succeeded.
inline std::string failureOf(Json Metrics) {
  std::string Failure(textField(Metrics, "fail_type"));
  std::string_view Reason = textField(Metrics, "fail_reason");
  if (!Failure.empty() && !Reason.empty())
    Failure += ": ";
  return Failure += Reason;
}

} // namespace tasktrail::torch

#endif

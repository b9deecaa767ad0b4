// Reads the records that measure a compile, whose fields have changed between
// versions of PyTorch.

#ifndef TASKTRAIL_READER_TORCH_METRICS_H
#define TASKTRAIL_READER_TORCH_METRICS_H

#include "reader/torch/Calendar.h"
#include "reader/torch/PythonJson.h"

namespace tasktrail::torch {

/// What ran, if records of this kind measure a compile, and else empty.
inline std::string_view engineOfMetrics(llvm::StringRef Kind) {
  bool Backward = Kind.consume_front("bwd_");
  bool AtRunTime = Kind.consume_back("_runtime");
  if (Kind != "compilation_metrics")
    return {};
  return AtRunTime ? "autotune" : Backward ? "backward" : "dynamo";
}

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
  if (auto Whole =
          durationOf(Metrics, "entire_frame_compile_time_s",
                     {"dynamo_cumulative_compile_time_us",
                      "backward_cumulative_compile_time_us", "duration_us"}))
    return Whole;
  // A run-time record's start and end span the kernels that ran in between.
  auto Tuning = field<double>(Metrics, "runtime_triton_autotune_time_us");
  auto Capture = field<double>(Metrics, "runtime_cudagraphify_time_us");
  if (Tuning || Capture)
    return nanosecondsOf((Tuning.value_or(0) + Capture.value_or(0)) / 1e6);
  auto Start = field<double>(Metrics, "start_time_us");
  auto End = field<double>(Metrics, "end_time_us");
  if (Start && End)
    return nanosecondsOf((*End - *Start) / 1e6);
  return durationOf(Metrics, "inductor_compile_time_s",
                    {"inductor_cumulative_compile_time_us"});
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

// The start of a record's line in a TORCH_TRACE log:
//
//   [rank0]:V0314 09:26:53.589793 4242 torch/_dynamo/utils.py:1045] {"...

#ifndef TASKTRAIL_READER_TORCH_LINEHEADER_H
#define TASKTRAIL_READER_TORCH_LINEHEADER_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace tasktrail::torch {

/// A moment by the writer's wall clock. The log gives no year and no zone.
struct Stamp {
  unsigned Month = 1;
  unsigned Day = 1;
  uint64_t NanosecondOfDay = 0;
};

/// Linux gives no higher process id, so a higher writer is a thread's address.
constexpr uint64_t HighestPid = 1 << 22;

struct LineHeader {
  /// What a launcher or a progress bar wrote before the record.
  llvm::StringRef Prefix;
  Stamp Time;
  /// A process id; in older logs, a thread id.
  uint64_t Writer = 0;
  /// The rest of the line.
  llvm::StringRef Message;
};

/// Finds a header anywhere in the line.
std::optional<LineHeader> findHeader(llvm::StringRef Line);

/// Whether the line could be a record that was cut before its JSON began.
bool isCutHeader(llvm::StringRef Line);

/// Whether a line without a valid header still looks like a record.
bool hasRecordBody(llvm::StringRef Line);

/// The rank in a prefix written by torchrun, mpirun or srun.
std::optional<int> rankOfPrefix(llvm::StringRef Prefix);

/// The N of a name like dedicated_log_torch_trace_rank_N_abc.log.
std::optional<int> rankOfFileName(llvm::StringRef Path);

} // namespace tasktrail::torch

#endif

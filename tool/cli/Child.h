// Runs a program as if this process were not in between.

#ifndef TASKTRAIL_CLI_CHILD_H
#define TASKTRAIL_CLI_CHILD_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace tasktrail {

struct ChildResult {
  /// As a shell gives it: 128 + N for signal N, 127 if there is no such program
  /// and 126 if it cannot be run.
  int Status = 0;
  int Signal = 0;
  /// The errno of exec, if the program never started.
  int StartError = 0;
  int Pid = 0;
};

/// The program shares our descriptors and environment, and is sent the signals
/// that we are. They stay blocked here afterwards. Each word must end in a NUL.
llvm::Expected<ChildResult> runChild(llvm::ArrayRef<llvm::StringRef> Words);

} // namespace tasktrail

#endif

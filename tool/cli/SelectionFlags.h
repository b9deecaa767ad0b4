// The flags that choose part of a log, and flags of the same types.

#ifndef TASKTRAIL_CLI_SELECTIONFLAGS_H
#define TASKTRAIL_CLI_SELECTIONFLAGS_H

#include "cli/Command.h"
#include "reader/Selection.h"

namespace tasktrail {

std::vector<Flag> selectionFlags();
llvm::Expected<Selection> readSelection(const Arguments &Given);

/// A flag that takes names, globs and ranges, and may be repeated.
llvm::Expected<NameList> nameList(const Arguments &Given, llvm::StringRef Flag);
/// In nanoseconds; unset if the flag is not given.
llvm::Expected<std::optional<uint64_t>> duration(const Arguments &Given,
                                                 llvm::StringRef Flag);

} // namespace tasktrail

#endif

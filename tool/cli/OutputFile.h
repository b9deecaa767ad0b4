// Writes a file so that nobody reads half of it.

#ifndef TASKTRAIL_CLI_OUTPUTFILE_H
#define TASKTRAIL_CLI_OUTPUTFILE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace tasktrail {

using FileWriter = llvm::function_ref<llvm::Error(llvm::raw_ostream &)>;

/// Writes a draft, which becomes Path once it is whole. In the draft's path,
/// each '%' stands for a random digit.
llvm::Error writeWhole(llvm::StringRef Path, const llvm::Twine &Draft,
                       unsigned Mode, FileWriter Write);

/// For a path that the user gave: "-", a device, a pipe or a link is written
/// in place, and a regular file whole.
llvm::Error writeOutput(llvm::StringRef Path, FileWriter Write);

} // namespace tasktrail

#endif

// Copies of a log that hold still, however it is being written.

#ifndef TASKTRAIL_READER_NATIVE_SNAPSHOT_H
#define TASKTRAIL_READER_NATIVE_SNAPSHOT_H

#include "reader/Input.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>

namespace tasktrail::native {

/// A ring that is being written changes between a reader's passes. For such a
/// log this gives a copy in TMPDIR, under the same name; for any other, null.
std::unique_ptr<Input> steadyCopy(Input &Log);

/// Writes a copy of the log, which for a running process ends now. With
/// SinceUnixNs, earlier records are left out as if a ring had overwritten them.
llvm::Error writeSnapshot(Input &Log, std::optional<uint64_t> SinceUnixNs,
                          llvm::raw_ostream &Out);

/// When the log ends, in Unix time, as far as it says.
llvm::Expected<uint64_t> endOfLog(Input &Log);

} // namespace tasktrail::native

#endif

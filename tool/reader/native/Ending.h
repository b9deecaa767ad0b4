// Where the log of a process ends that has not run its exit handlers.

#ifndef TASKTRAIL_READER_NATIVE_ENDING_H
#define TASKTRAIL_READER_NATIVE_ENDING_H

#include "reader/native/ChunkFile.h"

namespace tasktrail::native {

/// Ends the log now if its process still runs, or at a death that was noted in
/// it, and says which in \p Described.
void findEnding(ChunkFile &File, records::Process &Described);

/// If the log was left open, makes that a problem which says why.
void reportUncleanExit(ChunkFile &File, const records::Process &Proc);

/// Notes in the log of process \p Pid, if it is among \p Paths and was not
/// ended, that the process has just gone. \p Signal is 0 if none killed it.
void noteDeath(llvm::ArrayRef<std::string> Paths, uint32_t Pid, int Signal);

} // namespace tasktrail::native

#endif

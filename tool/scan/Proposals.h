// Turns what is known of the functions into rules.

#ifndef TASKTRAIL_SCAN_PROPOSALS_H
#define TASKTRAIL_SCAN_PROPOSALS_H

#include "scan/Library.h"
#include "llvm/Support/raw_ostream.h"

namespace tasktrail::scan {

/// Prints one YAML document, or nothing. Returns how many rules it holds.
size_t printProposals(const Library &Code, llvm::raw_ostream &OS);

} // namespace tasktrail::scan

#endif

// Prints the proposed rules.

#ifndef TASKTRAIL_SCAN_PROPOSALS_H
#define TASKTRAIL_SCAN_PROPOSALS_H

#include "scan/Library.h"
#include "llvm/Support/raw_ostream.h"

namespace tasktrail::scan {

/// Prints one YAML document, or nothing. Returns how many rules it holds.
size_t printProposals(const Library &Code, llvm::raw_ostream &OS);

/// The names that would get a rule, if none had one yet.
std::set<std::string> proposableNames(const Library &Code);

} // namespace tasktrail::scan

#endif

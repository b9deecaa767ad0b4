// Follows a function's parameters through its body, into containers and calls.

#ifndef TASKTRAIL_SCAN_FLOW_H
#define TASKTRAIL_SCAN_FLOW_H

#include "scan/Library.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace tasktrail::scan {

/// Fills in Inserts, Erases, Appends, Forwards, Callees and Dispatches, and
/// adds to \p Drained.
void readBody(const clang::FunctionDecl *F, Function &Known,
              std::set<std::string> &Drained);

/// Whether this belongs to the standard library or the compiler.
bool isImplementation(const clang::FunctionDecl *F);

} // namespace tasktrail::scan

#endif

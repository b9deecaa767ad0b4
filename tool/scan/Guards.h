// Tells what a registry does with a duplicate, from the `if` that searches for
// the key before an insert.

#ifndef TASKTRAIL_SCAN_GUARDS_H
#define TASKTRAIL_SCAN_GUARDS_H

#include "scan/Library.h"
#include "scan/Origins.h"

namespace tasktrail::scan {

/// An `if` at the top of a function's body, which is on the way to its insert.
struct Guard {
  const clang::IfStmt *If;
  /// The insert is inside it, and not after it.
  bool HoldsInsert;
  const clang::FunctionDecl *In;
  const Origins &From;
  /// What the inserted value is made from, other than its key.
  Parameters Inserted;
};

/// Sets the Duplicates of \p Add, if the guard keeps them from that insert.
void readGuard(const Guard &G, Insert &Add);

} // namespace tasktrail::scan

#endif

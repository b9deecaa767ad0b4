// Finds a function that is given a whole array of entries, and goes through it.

#ifndef TASKTRAIL_SCAN_LOOPS_H
#define TASKTRAIL_SCAN_LOOPS_H

#include "scan/Library.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace tasktrail::scan {

/// Fills in Loops, and drops an insert whose key is only the first of many.
/// Call it after readBody.
void readLoops(const clang::FunctionDecl *F, Function &Known);

} // namespace tasktrail::scan

#endif

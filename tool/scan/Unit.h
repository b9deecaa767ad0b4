// Parses one file and gathers all that the scan wants from it.

#ifndef TASKTRAIL_SCAN_UNIT_H
#define TASKTRAIL_SCAN_UNIT_H

#include "scan/Database.h"
#include "scan/Library.h"
#include "scan/RuleReport.h"

namespace tasktrail::scan {

struct UnitFindings {
  RuleReport Rules;
  Library Code;
  /// Clang's first error, if any. What it did parse is used all the same.
  std::string Problem;
  /// Why the plugin leaves the file alone, which then has no sites; or empty.
  llvm::StringRef LeftAlone;
};

/// Files at or below the resolved paths \p Headers count as the project's own.
/// Several calls may run at once.
UnitFindings scanUnit(const Compilation &Unit,
                      llvm::ArrayRef<std::string> Headers);

} // namespace tasktrail::scan

#endif

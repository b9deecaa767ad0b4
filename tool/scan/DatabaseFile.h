// Reads compile_commands.json as build systems and scripts write it.

#ifndef TASKTRAIL_SCAN_DATABASEFILE_H
#define TASKTRAIL_SCAN_DATABASEFILE_H

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace tasktrail::scan {

/// An error gives the place and the cause, but not the file's name.
llvm::Expected<std::unique_ptr<clang::tooling::CompilationDatabase>>
loadDatabaseFile(llvm::StringRef Path);

} // namespace tasktrail::scan

#endif

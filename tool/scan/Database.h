// Turns a compilation database into commands that Clang can parse.

#ifndef TASKTRAIL_SCAN_DATABASE_H
#define TASKTRAIL_SCAN_DATABASE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace tasktrail::scan {

struct Compilation {
  std::string Folder;
  /// Absolute.
  std::string File;
  /// They only parse, and write nothing.
  std::vector<std::string> Words;
  std::optional<std::string> RulesFile;
};

/// The C and C++ files at or below \p Paths, or all if there are none. Whatever
/// compiler the build uses, the commands are for \p Compiler.
llvm::Expected<std::vector<Compilation>>
readDatabase(llvm::StringRef Build, llvm::ArrayRef<std::string> Paths,
             llvm::StringRef Compiler);

/// With no dots, and with links resolved if the file exists.
std::string resolvedPath(llvm::StringRef Path, llvm::StringRef Folder = "");
/// Whether \p Path is \p Folder or is below it. Both are resolved.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);
/// Relative to the current folder, if it is below that.
std::string shortPath(llvm::StringRef Path);

} // namespace tasktrail::scan

#endif

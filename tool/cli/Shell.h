// Words for a user to paste into a command line.

#ifndef TASKTRAIL_CLI_SHELL_H
#define TASKTRAIL_CLI_SHELL_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace tasktrail {

/// As pkg-config does, for Make and `eval`.
inline std::string escapeForShell(llvm::StringRef Word) {
  std::string Escaped;
  for (char C : Word) {
    if (llvm::StringRef(" \t\"'\\$`&;|<>()*?").contains(C))
      Escaped += '\\';
    Escaped += C;
  }
  return Escaped;
}

} // namespace tasktrail

#endif

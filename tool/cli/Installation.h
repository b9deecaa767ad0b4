// Where the other parts of tasktrail are, and the flags that use them.

#ifndef TASKTRAIL_CLI_INSTALLATION_H
#define TASKTRAIL_CLI_INSTALLATION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace tasktrail {

/// A path below the prefix that this program is in, as for "lib/tasktrail.so".
std::string installedPath(llvm::StringRef Relative);
/// The clang++ that the plugin was built for.
std::string matchingCompiler();
std::string versionText();

/// Both work at any place on a command line. A step that has no use for one
/// does not warn.
std::vector<std::string> compileFlags(llvm::ArrayRef<std::string> RulesFiles);
/// An empty Target is this machine. Fails if no runtime was built for it.
llvm::Expected<std::vector<std::string>> linkFlags(llvm::StringRef Target,
                                                   bool Static);

} // namespace tasktrail

#endif

// Loads a parser that was built outside the project.

#ifndef TASKTRAIL_ANALYSIS_OUTSIDEPARSER_H
#define TASKTRAIL_ANALYSIS_OUTSIDEPARSER_H

#include "tasktrail/parser.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace tasktrail {

/// Where the library's parser crashes, the one returned throws.
llvm::Expected<std::unique_ptr<Parser>> loadParser(llvm::StringRef Path);

} // namespace tasktrail

#endif

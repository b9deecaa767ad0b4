// Makes the rules visible to compiler caches.
//
// A cache hashes the command line and the preprocessed source, and the rules
// are in neither. The plugin ignores its `stamp` argument, which is there to
// carry their hash.

#ifndef TASKTRAIL_CLI_RULESSTAMP_H
#define TASKTRAIL_CLI_RULESSTAMP_H

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace tasktrail {

/// A flag that changes whenever the plugin or one of the files does.
std::string stampFlag(llvm::ArrayRef<std::string> RulesFiles);

/// For a caller that cannot know the source file: the rules that apply in the
/// current folder, and those in the folders closest below it.
std::vector<std::string> nearbyRulesFiles();

} // namespace tasktrail

#endif

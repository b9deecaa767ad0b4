// The recording options as flags, for `run` and `attach`.

#ifndef TASKTRAIL_CLI_OPTIONFLAGS_H
#define TASKTRAIL_CLI_OPTIONFLAGS_H

#include "cli/Command.h"

namespace tasktrail {

std::vector<Flag> optionFlags();

/// A value for TASKTRAIL_OPTIONS: the options that are already in the
/// environment, and then the flags but for the folder.
llvm::Expected<std::string> optionsText(const Arguments &Given);

} // namespace tasktrail

#endif

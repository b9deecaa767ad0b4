// Marks an object whose code the plugin did not look at.

#ifndef TASKTRAIL_PLUGIN_IR_LEFTALONE_H
#define TASKTRAIL_PLUGIN_IR_LEFTALONE_H

#include <string>

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace tasktrail::plugin {

/// Adds a site table whose one record is the whole file, as a skipped site.
void registerLeftAlone(llvm::PassBuilder &Builder, std::string File,
                       std::string Why);

} // namespace tasktrail::plugin

#endif

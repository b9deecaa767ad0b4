// The files that are built into the plugin.

#ifndef TASKTRAIL_RULES_EMBEDDED_H
#define TASKTRAIL_RULES_EMBEDDED_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace tasktrail::rules {

struct EmbeddedFile {
  /// Without its folder and extension.
  llvm::StringRef Name;
  llvm::StringRef Text;
};

/// From tool/rules/presets.
llvm::ArrayRef<EmbeddedFile> presetFiles();
/// From include/tasktrail/detail/adapters.
llvm::ArrayRef<EmbeddedFile> adapterFiles();

} // namespace tasktrail::rules

#endif

// The files that are built into the plugin.

#ifndef TASKTRAIL_RULES_EMBEDDED_H
#define TASKTRAIL_RULES_EMBEDDED_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace tasktrail::rules {

struct RuleSet;

struct EmbeddedFile {
  /// Without its folder and extension.
  llvm::StringRef Name;
  llvm::StringRef Text;
  /// For a preset: its YAML, as packDocuments gave it.
  llvm::StringRef Packed;
};

/// From tool/rules/presets.
llvm::ArrayRef<EmbeddedFile> presetFiles();
/// From include/tasktrail/detail/adapters.
llvm::ArrayRef<EmbeddedFile> adapterFiles();

/// Adds the rules of one of presetFiles() to \p Set.
void readPreset(const EmbeddedFile &Preset, RuleSet &Set);

} // namespace tasktrail::rules

#endif

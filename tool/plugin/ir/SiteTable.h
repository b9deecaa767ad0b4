// Builds this object's site table; internal/site_table.h has the format.

#ifndef TASKTRAIL_PLUGIN_IR_SITETABLE_H
#define TASKTRAIL_PLUGIN_IR_SITETABLE_H

#include "internal/site_table.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include <map>

namespace tasktrail::plugin {

struct SiteEntry {
  SiteKind Kind;
  DuplicatePolicy Policy;
  uint16_t Flags;
  unsigned Line, Column;
  llvm::StringRef Rule, File, Function, Macro, Skipped;
  std::optional<llvm::StringRef> Key;
};

class SiteTable {
public:
  /// Returns the entry's number, which equal entries share.
  unsigned add(const SiteEntry &Entry);
  /// Call once, after the last add.
  void emit(llvm::Module &M);
  /// The entry's tasktrail_site, for a hook.
  llvm::Constant *site(unsigned Number);

private:
  uint32_t intern(llvm::StringRef Text);

  /// Until emit, string fields hold an offset into Strings, plus one.
  std::vector<SiteRecord> Records;
  llvm::StringMap<unsigned> Numbers;
  std::string Strings;
  llvm::StringMap<uint32_t> StringOffsets;
  llvm::GlobalVariable *Table = nullptr;
  std::map<unsigned, llvm::Constant *> Sites;
};

} // namespace tasktrail::plugin

#endif

// Finds the expressions that change a variable or a map, for the registries
// that have no function to add with.

#ifndef TASKTRAIL_RULES_CHANGES_H
#define TASKTRAIL_RULES_CHANGES_H

#include "rules/Paths.h"

namespace tasktrail::rules {

struct Change {
  enum class Effect {
    /// Takes the place of what the variable or the key had.
    Assign,
    /// Does nothing if the key is there.
    Insert,
    Erase,
    Clear,
    /// May add or remove keys that cannot be told.
    Unknown,
  };

  Effect Does = Effect::Unknown;
  /// A variable's assignment, or the call that is given a map's key.
  clang::Expr *At = nullptr;
  /// The `v` of `m[k] = v`, if its operator is a function.
  const clang::Expr *Assigned = nullptr;
  /// How the expression reaches the variable or the map.
  Path To;
  /// What is done, if the effect is unknown.
  std::string Why;
};

/// The changes that \p Node itself makes, and not its children. \p Form is Map
/// or Variable.
llvm::SmallVector<Change, 1> changesIn(clang::Stmt *Node, StoreForm Form);

} // namespace tasktrail::rules

#endif

// Finds what a function such as std::make_unique or emplace_back constructs.

#ifndef TASKTRAIL_RULES_FACTORIES_H
#define TASKTRAIL_RULES_FACTORIES_H

#include "rules/Names.h"

namespace tasktrail::rules {

struct Product {
  /// Null if the factory constructs no class.
  const clang::CXXRecordDecl *Class = nullptr;
  /// How many of the factory's arguments come before the constructor's.
  unsigned Offset = 0;
};

/// A user's factory passes on all its arguments. A standard one may first take
/// a position, a key, an allocator or a tag.
Product findProduct(const clang::FunctionDecl *Factory);

} // namespace tasktrail::rules

#endif

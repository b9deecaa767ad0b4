// Names the container and the key in an expression of a function's body, as a
// rule would.

#ifndef TASKTRAIL_SCAN_CONTAINERS_H
#define TASKTRAIL_SCAN_CONTAINERS_H

#include "scan/Library.h"
#include "clang/AST/Expr.h"

namespace tasktrail::scan {

/// A container that outlives the call.
struct Container {
  std::string Name;
  /// The value that tells it from others of that name, if there can be any.
  std::string Instance = "";
};

/// The one that \p E is, or is a part of, in the body of \p F.
std::optional<Container> containerOf(const clang::FunctionDecl *F,
                                     const clang::Expr *E, int Depth = 0);

/// The map and the key of `Map[Key]`, with the keys of all the maps around it.
std::optional<Insert> describeInsert(const clang::FunctionDecl *F,
                                     const clang::Expr *Map,
                                     const clang::Expr *Key);

} // namespace tasktrail::scan

#endif

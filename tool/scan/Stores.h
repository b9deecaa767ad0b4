// Finds the maps, variables and tables that may be registries in themselves.

#ifndef TASKTRAIL_SCAN_STORES_H
#define TASKTRAIL_SCAN_STORES_H

#include "rules/Changes.h"

namespace tasktrail::scan {

/// For a static array of names and callbacks, the key, as in ".name".
std::string tableKey(const clang::VarDecl *V);

/// The static array or sequence that \p E is, or is a part of; else null.
const clang::VarDecl *tableBehind(const clang::Expr *E);

/// Whether \p V is an array whose last element is all zeros.
bool endsWithNull(const clang::VarDecl *V);

/// A global that holds a function, and that other code is meant to set.
bool isHook(const clang::VarDecl *V);

/// If \p Made puts a factory in a long-lived map: what a rule would name.
const clang::NamedDecl *factoryMap(const rules::Change &Made);

} // namespace tasktrail::scan

#endif

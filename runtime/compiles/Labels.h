// Which labels have been compiled, and which stand for a library's objects.

#ifndef TASKTRAIL_RUNTIME_COMPILES_LABELS_H
#define TASKTRAIL_RUNTIME_COMPILES_LABELS_H

#include "core/Sites.h"

namespace tasktrail::rt {

/// Takes the hash of a label. Returns whether the engine had it already.
bool rememberLabel(const SiteFamily &Engine, uint64_t Label);

/// Notes the hash of the source that a library has made an object from, or 0 if
/// that is not known.
void labelObject(const void *Object, uint64_t Label);
/// 0 if the object has none, or if later ones have displaced it.
uint64_t labelOfObject(const void *Object);

} // namespace tasktrail::rt

#endif

// The executable and its libraries.
//
// Lookups use _dl_find_object, which takes no lock and is safe in a signal
// handler. A library may be unloaded and another loaded at its address, so an
// address alone never identifies one.

#ifndef TASKTRAIL_RUNTIME_UNWIND_MODULES_H
#define TASKTRAIL_RUNTIME_UNWIND_MODULES_H

#include "log/Catalog.h"

namespace tasktrail::rt {

/// A file, however often it is loaded.
struct Module : CatalogEntry {
  Text Path;
  Text BuildId;
};

/// One place where a module is, or was, loaded.
struct Mapping {
  uintptr_t Start = 0;
  uintptr_t End = 0;
  /// What is added to an address in the file.
  uintptr_t Bias = 0;
  /// The .eh_frame_hdr section, or null.
  const uint8_t *UnwindTable = nullptr;
  /// The name as the loader has it, which may be relative or empty.
  Text LoadedAs;
  Module *File = nullptr;

  bool contains(uintptr_t Address) const {
    return Address - Start < End - Start;
  }
};

/// Null for an address in no module, such as a JIT's code.
const Mapping *findMapping(uintptr_t Address);

inline uint32_t numberOf(const Module *Entry) {
  return Entry ? Entry->Number : 0;
}

/// Returns whether the definition is in the log, or Entry is null.
bool logModule(Module *Entry);

} // namespace tasktrail::rt

#endif

// Writes the definitions that records refer to by number.
//
// Each is written when a record first needs it, and again in a forked child's
// log. All are copies, since the library that they came from may be unloaded.

#ifndef TASKTRAIL_RUNTIME_LOG_CATALOG_H
#define TASKTRAIL_RUNTIME_LOG_CATALOG_H

#include "base/Lock.h"
#include "log/Stream.h"

namespace tasktrail::rt {

struct CatalogEntry {
  uint32_t Number = 0;
  /// The generation of the log that has the definition.
  std::atomic<uint32_t> LoggedIn = 0;

  bool isLogged() const {
    return LoggedIn.load(std::memory_order_acquire) == Process.LogGeneration;
  }
};

Stream &catalogStream(uint8_t Tag) TASKTRAIL_NEEDS_LOCK;

/// Writes the entry's definition, unless the log has it already. Returns
/// whether it has it now.
template <class Record> bool define(CatalogEntry &Entry, const Record &Fields) {
  Lock Guard;
  if (Entry.isLogged())
    return true;
  if (!catalogStream(Record::Tag).write(Fields))
    return false;
  Entry.LoggedIn.store(Process.LogGeneration, std::memory_order_release);
  return true;
}

} // namespace tasktrail::rt

#endif

// Writes the definitions that records refer to by number.
//
// Each is written when a record first needs it, and again in a forked child's
// log. All are copies, since the library that they came from may be unloaded.

#ifndef TASKTRAIL_RUNTIME_CATALOG_H
#define TASKTRAIL_RUNTIME_CATALOG_H

#include "Process.h"

namespace tasktrail::rt {

class Record;
struct Site;
struct Stack;
struct StackFrame;
struct Stage;

struct CatalogEntry {
  uint32_t Number = 0;
  /// The generation of the log that has the definition.
  std::atomic<uint32_t> LoggedIn = 0;

  bool isLogged() const {
    return LoggedIn.load(std::memory_order_acquire) == Process.LogGeneration;
  }
};

// Each returns whether the definition is in the log.

bool logSite(Site &Entry);
bool logStage(Stage &Entry);
bool logStack(Stack &Entry);
/// Defines the modules that the frames are in.
bool logModules(const StackFrame *Frames, size_t Count);

/// Room for, and the encoding of, a record's `frames` field.
constexpr size_t framesRoom(size_t Count) { return Count * 15; }
void writeFrames(Record &Out, const StackFrame *Frames, size_t Count);

// These need the Lock.

void logProcess();
void sealCatalog();
void forgetParentCatalog();

} // namespace tasktrail::rt

#endif

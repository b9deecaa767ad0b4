// The changes to registries, in order, packed into as few pages as will do:
// fresh pages are the larger part of what an add costs. This needs the Lock.

#ifndef TASKTRAIL_RUNTIME_JOURNAL_H
#define TASKTRAIL_RUNTIME_JOURNAL_H

#include "Sites.h"

namespace tasktrail::rt {

struct Change {
  /// Add, Remove or Reset.
  format::Tag Kind;
  DuplicatePolicy Policy;
  Site *Origin;
  uint64_t Instance;
  Text Key;
};

/// Returns false if the change is not kept.
bool appendToJournal(const Change &Made);

struct JournalPage;

class JournalReader {
public:
  /// Returns false at the end, from which it can go on later. The key that it
  /// gives stays where it is, and has no TailSize.
  bool read(Change &Into);

private:
  JournalPage *Page = nullptr;
  size_t Offset = 0;
};

} // namespace tasktrail::rt

#endif

// The changes to registries, in order, packed into as few pages as will do:
// fresh pages are the larger part of what an add costs.

#ifndef TASKTRAIL_RUNTIME_REGISTRY_JOURNAL_H
#define TASKTRAIL_RUNTIME_REGISTRY_JOURNAL_H

#include "core/Sites.h"

namespace tasktrail::rt {

enum class ChangeKind : uint8_t { Add, Remove, Reset };

struct Change {
  ChangeKind Kind;
  DuplicatePolicy Policy;
  Site *Origin;
  uint64_t Instance;
  Text Key;
};

/// Returns false if the change is not kept.
bool appendToJournal(const Change &Made) TASKTRAIL_NEEDS_LOCK;

struct JournalPage;

class JournalReader {
public:
  /// Returns false at the end, from which it can go on later. The key that it
  /// gives stays where it is, and has no TailSize.
  bool read(Change &Into) TASKTRAIL_NEEDS_LOCK;

private:
  JournalPage *Page = nullptr;
  size_t Offset = 0;
};

} // namespace tasktrail::rt

#endif

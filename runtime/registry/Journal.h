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

/// Of the changes that the journal holds.
size_t journalLength() TASKTRAIL_NEEDS_LOCK;
/// Whether it has grown fourfold since this last said so, or was rewritten.
bool hasJournalGrown() TASKTRAIL_NEEDS_LOCK;
/// Keeps only the changes that pass, which are offered in order. Readers must
/// start again, and keys that they gave are gone.
void rewriteJournal(bool (*Keeps)(const Change &, void *Argument),
                    void *Argument) TASKTRAIL_NEEDS_LOCK;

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

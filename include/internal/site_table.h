// The site table: every place a rule matched, as it is stored in an object.
//
// Each translation unit contributes one table to the section, so a linked
// binary holds several, back to back, perhaps with zero padding between them.
// A table is a header, its records and then its strings. It needs no
// relocation, which lets it be read from objects and archives as it stands.

#ifndef TASKTRAIL_SITE_TABLE_H
#define TASKTRAIL_SITE_TABLE_H

#include <stdint.h>

namespace tasktrail {

constexpr char SiteSectionName[] = "tasktrail_sites";
constexpr uint32_t SiteTableMagic = 0x54535454; // "TTST"
constexpr uint16_t SiteTableVersion = 1;

/// What happens at a site. The numbers are stored in tables and logs.
enum class SiteKind : uint8_t {
  Add = 1,
  Remove = 2,
  /// A call of a helper that a `registries` rule lists under `through`.
  AddThrough = 3,
  /// The constructor or destructor of an `instance: this` registry.
  Reset = 4,
  Job = 5,
  Spawn = 6,
  /// A call of a helper that a `spawns` rule lists under `through`.
  SpawnThrough = 7,
  /// The function that a `runs-in` names.
  Run = 8,
  Compile = 9,
  /// A call that may block on another thread's compile.
  CompileWait = 10,
  /// A call that switches to another stack.
  Switch = 11,
  /// A call in which the thread may block.
  Wait = 12,
  /// A place where a coroutine may suspend.
  Await = 13,
  /// The function that a `jobs` rule names as `until`.
  Until = 14,
  /// A call that is given the source of a later compile.
  CompileSource = 16,
  /// A whole file that the plugin left alone. It is always skipped.
  File = 17,
  /// The function that a `jobs` rule names as `details-from`.
  JobDetail = 24,
  /// The function that a `jobs` rule names as `exits`.
  Exit = 25,
};

/// Which of two registrations of one key the registry keeps.
enum class DuplicatePolicy : uint8_t {
  Both = 0,
  FirstWins = 1,
  LastWins = 2,
  Fatal = 3,
  Allowed = 4,
};

enum SiteFlags : uint16_t {
  /// Add: the callee may forward to another overload, so the add is a scope.
  SiteScoped = 1 << 0,
  /// Add: written inside a function that the same rule matches.
  /// Spawn: a preset's, whose callee may spawn through another preset's.
  SiteForwarding = 1 << 1,
  /// Spawn: starts a thread of a pool, which has no parent and no job.
  SiteWorker = 1 << 2,
  /// Compile, job: the label or name is user data, logged as a hash unless
  /// `labels=full`.
  SitePrivateLabel = 1 << 3,
  /// Job: the function is a coroutine, so the job outlives the call.
  SiteCoroutine = 1 << 4,
  /// Spawn: the library reads through the callback's pointer, so the pointer
  /// must be passed on bit for bit.
  SiteKeepsData = 1 << 5,
  /// Spawn: the library only hands the callback's pointer back, so the runtime
  /// may pass it another value in its place.
  SiteOpaqueData = 1 << 6,
  /// Wait: takes a lock, so it is a wait only if the thread slept.
  SiteLock = 1 << 7,
  /// Spawn: the task is a new thread.
  SiteThread = 1 << 8,
  /// Spawn: entering the task only creates a coroutine, which does its work.
  SiteCreatesCoroutine = 1 << 9,
  /// Job: its rule has an `until`.
  SiteHasUntil = 1 << 10,
  /// Compile: the library lets one thread at a time compile.
  SiteSerial = 1 << 14,
  /// Compile: the call may only look up code that was compiled before.
  SiteCached = 1 << 15,
};

struct SiteTableHeader {
  uint32_t Magic;
  uint16_t Version;
  uint16_t RecordSize;
  uint32_t Count;
  /// Of the whole table, header and strings included; a multiple of 4.
  uint32_t Size;
};
static_assert(sizeof(SiteTableHeader) == 16, "part of the stored format");

/// A string field is the distance from the record's own first byte to
/// NUL-terminated text in the same table, or 0 for none. A place with several
/// constant keys, as in a template, has one record for each.
struct SiteRecord {
  SiteKind Kind;
  DuplicatePolicy Policy;
  uint16_t Flags;
  uint32_t Line;
  uint32_t Column;
  /// The registry's name, the compile engine, or else the function that the
  /// rule names. A `through` site has the same text as the sites it stands for.
  uint32_t Rule;
  uint32_t File;
  uint32_t Function;
  uint32_t Macro;
  /// The key, where it is a constant.
  uint32_t Key;
  /// Why the site was left as written.
  uint32_t Skipped;

  const char *text(uint32_t Field) const {
    return Field ? reinterpret_cast<const char *>(this) + Field : nullptr;
  }
};
static_assert(sizeof(SiteRecord) == 36, "part of the stored format");

} // namespace tasktrail

#endif

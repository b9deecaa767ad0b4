// The runtime's copy of each site that has been reached.

#ifndef TASKTRAIL_RUNTIME_CORE_SITES_H
#define TASKTRAIL_RUNTIME_CORE_SITES_H

#include "internal/site_table.h"
#include "tasktrail/detail/abi.h"
#include "unwind/Modules.h"

namespace tasktrail::rt {

/// How long threads have been compiling with an engine.
struct BusyClock {
  uint32_t Generation = 0;
  uint32_t Compiling = 0;
  uint64_t Since = 0;
  uint64_t AtLeastOne = 0;
  uint64_t AtLeastTwo = 0;
};

/// The compile of an engine that ended last.
struct LatestCompile {
  uint64_t End = 0;
  /// It did not just sleep.
  bool UsedCpu = false;
};

/// What sites with the same rule text share: a registry, a pool or an engine.
struct SiteFamily {
  Text Name;
  BusyClock Busy TASKTRAIL_GUARDED;
  LatestCompile Latest TASKTRAIL_GUARDED;
};

/// What makes two sites the same.
struct SiteFacts {
  SiteKind Kind = SiteKind::Spawn;
  DuplicatePolicy Policy = DuplicatePolicy::Both;
  uint16_t Flags = 0;
  uint32_t Line = 0;
  uint32_t Column = 0;
  SiteFamily *Family = nullptr;
  Module *Object = nullptr;
  Text File;
  Text Function;
  Text Macro;
};

/// What the hooks learn of a site. It comes first, to share a cache line with
/// the site's number and flags.
struct SiteUse {
  /// The stage named after this site; 0 until a task needs it.
  std::atomic<uint32_t> OwnStage = 0;
  /// The generation of the log in which its jobs may begin the quick way.
  std::atomic<uint32_t> QuickJobsIn = 0;
};

struct Site : CatalogEntry, SiteUse, SiteFacts {
  /// What __tasktrail_site_at gives out.
  tasktrail_site Handle = {};
};

constexpr uint32_t SitesPerPage = 1024;
[[gnu::visibility("hidden")]] extern Site **SitePages[4096];

[[gnu::cold]] Site *resolveNewSite(tasktrail_site &Handle);

inline Site *siteByNumber(uint32_t Number) {
  Site *Found = SitePages[Number / SitesPerPage][Number % SitesPerPage];
  if (!Found)
    __builtin_unreachable();
  return Found;
}

/// Null if the handle is, or if this is its first use.
inline Site *knownSite(const tasktrail_site *Handle) {
  uint32_t Number = Handle ? __atomic_load_n(&Handle->id, __ATOMIC_ACQUIRE) : 0;
  return Number ? siteByNumber(Number) : nullptr;
}

/// Null if the handle is, or if there is no memory.
inline Site *resolveSite(tasktrail_site *Handle) {
  Site *Known = knownSite(Handle);
  return TASKTRAIL_LIKELY(Known || !Handle) ? Known : resolveNewSite(*Handle);
}

/// resolveSite, but null while recording is paused.
inline Site *siteToRecord(tasktrail_site *Handle) {
  return isPaused() ? nullptr : resolveSite(Handle);
}

/// A site for code that the plugin did not rewrite.
Site *siteAt(SiteKind Kind, uint16_t Flags, const Text &RuleName,
             const char *File, uint32_t Line, const char *Function);

/// Null if no site with that rule has been reached.
SiteFamily *findFamily(const Text &Name);

/// Returns whether the definition is in the log.
bool logSite(Site &Entry);

} // namespace tasktrail::rt

#endif

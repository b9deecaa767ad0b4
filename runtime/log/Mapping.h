// The log in memory: segments, each of which stands for a range of the file.

#ifndef TASKTRAIL_RUNTIME_LOG_MAPPING_H
#define TASKTRAIL_RUNTIME_LOG_MAPPING_H

#include "log/LogFile.h"
#include "log/Segment.h"

#pragma GCC visibility push(hidden)
namespace tasktrail::rt {

enum class LogState : uint8_t {
  None,
  /// A forked child that has no record yet.
  Unopened,
  Buffered,
  Open,
  /// No more chunks. Those that exist stay writable, some only in memory.
  Failed,
};
inline std::atomic<LogState> StateOfLog;
inline bool isLogBuffered() { return StateOfLog == LogState::Buffered; }
inline bool isLogOpen() { return StateOfLog == LogState::Open; }

/// Each segment doubles the total, so this covers any max_size.
constexpr unsigned MaxSegments = 40;

struct MappedLog {
  format::FileHeader *Header = nullptr;
  /// Where the last chunk ends. Another program can empty the file at any
  /// moment, so no size or address is ever read back from the mapping.
  uint64_t End = 0;
  struct {
    uint64_t Chunks;
    /// In a ring, bytes that never give way, and the registrations among them.
    uint64_t Permanent, Registry;
    /// The file can grow no more, so a ring is smaller than max_size.
    bool DiskFull;
  } Taken = {};
  /// The user has been told that something is lost.
  bool Complained = false;
  unsigned SegmentCount = 0;
  Segment Segments[MaxSegments] = {};
  LogFile File;
};
extern MappedLog Log TASKTRAIL_GUARDED;

/// Adds a segment of at least Needed bytes.
bool addSegment(uint64_t Needed) TASKTRAIL_NEEDS_LOCK;
/// Reports and counts a failure to write the log.
void complain(long Error) TASKTRAIL_NEEDS_LOCK;
void logTickScale() TASKTRAIL_NEEDS_LOCK;

/// For as long as this lives, the header's state may be changed. After the
/// process has ended the state has a checksum, which must not be wrong at
/// whichever instruction it dies.
struct HeaderUpdate {
  HeaderUpdate() TASKTRAIL_NEEDS_LOCK;
  HeaderUpdate(const HeaderUpdate &) = delete;
  ~HeaderUpdate() TASKTRAIL_NEEDS_LOCK;
};

} // namespace tasktrail::rt
#pragma GCC visibility pop

#endif

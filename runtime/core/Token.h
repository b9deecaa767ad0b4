// The layout of a tasktrail_token.

#ifndef TASKTRAIL_RUNTIME_CORE_TOKEN_H
#define TASKTRAIL_RUNTIME_CORE_TOKEN_H

#include "internal/log_format.h"
#include "tasktrail/detail/abi.h"

namespace tasktrail::rt {

/// From the low bit, the first word is stage 12 and task 52, and the second is
/// flags 8, scoped stage 12 and job 44.
class Token {
public:
  enum Flag : uint8_t {
    Profiled = 1 << 0,
    /// The stage was named, so the task's children inherit it.
    NamedStage = 1 << 1,
    IsJob = 1 << 2,
    /// The `jobs` option names the task's job.
    JobSelected = 1 << 3,
    /// The job's rule has an `until`.
    JobHasUntil = 1 << 7,
    /// What a task passes on to those of its job.
    OfJob = JobSelected | JobHasUntil,

    // These say how to enter the task, and no scope's token has them.

    StartsThread = 1 << 4,
    /// Entering only creates or frees a coroutine, which is no slice.
    Sliceless = 1 << 5,
    /// Its object was spawned again before it had run, and so may run twice.
    Requeued = 1 << 6,
    EntryFlags = StartsThread | Sliceless | Requeued,
  };

  constexpr Token() = default;
  Token(tasktrail_token Raw) : Low(Raw.words[0]), High(Raw.words[1]) {}
  Token(uint64_t Task, uint32_t Stage, uint64_t Job, uint32_t Flags)
      : Low(Task << 12 | Stage), High(Job << 20 | Flags) {}
  operator tasktrail_token() const { return {{Low, High}}; }

  /// The number in the log; 0 for a task that is only counted.
  uint64_t task() const { return Low >> 12; }
  /// 0 only for no task.
  uint32_t stage() const { return Low & StageMask; }
  uint64_t job() const { return High >> 20; }
  /// The innermost tasktrail::Stage, which names the tasks spawned from here.
  uint32_t scopedStage() const { return High >> 8 & StageMask; }
  /// Whether tasks that are spawned from here, and name no stage, get one.
  bool passesOnStage() const { return High & (StageMask << 8 | NamedStage); }
  bool is(Flag Wanted) const { return High & Wanted; }
  uint32_t flags() const { return High & 0xff; }

  Token withNumber(uint64_t Task) const {
    Token Result = *this;
    Result.Low = Task << 12 | stage();
    return Result;
  }

  Token with(Flag Added) const { return tasktrail_token{{Low, High | Added}}; }
  Token withoutEntryFlags() const {
    return tasktrail_token{{Low, High & ~uint64_t(EntryFlags)}};
  }
  Token withoutJob() const {
    return tasktrail_token{{Low, High & 0xfffff & ~uint64_t(OfJob)}};
  }

  Token withScopedStage(uint32_t Stage) const {
    Token Result = *this;
    Result.High = (High & ~(StageMask << 8)) | Stage << 8;
    return Result;
  }

  /// Tasks that are only counted look alike if they count toward the same.
  bool isSameTask(Token Other) const {
    return Low == Other.Low &&
           withScopedStage(0).High == Other.withScopedStage(0).High;
  }

private:
  static constexpr uint64_t StageMask = format::MaxStages - 1;
  static_assert(StageMask == 0xfff, "a stage has 12 bits");

  uint64_t Low = 0;
  uint64_t High = 0;
};

} // namespace tasktrail::rt

#endif

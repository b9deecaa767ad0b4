// A job's critical path: the chain of steps that its end had to wait for.

#ifndef TASKTRAIL_ANALYSIS_PATH_PATH_H
#define TASKTRAIL_ANALYSIS_PATH_PATH_H

#include "analysis/PackedId.h"
#include "support/Spill.h"
#include "tasktrail/records.h"
#include <array>
#include <memory>

namespace tasktrail {

enum class StepKind : uint8_t {
  Run,
  Compile,
  CompileWait,
  Queued,
  Blocked,
  Suspended
};
constexpr std::array<const char *, 6> StepKindNames = {
    "run", "compile", "compile_wait", "queued", "blocked", "suspended"};

struct PathStep {
  StepKind Kind = StepKind::Run;
  /// From packId; 0 if the log does not say.
  uint64_t Task = 0;
  const records::Stage *In = nullptr;
  /// The spawn, the compile, the wait or the co_await. May be null.
  const records::Site *At = nullptr;
  /// For Path::note; 0 is none.
  uint64_t Note = 0;
  /// In the time of the job's process, wherever the step ran.
  uint64_t StartNs = 0, DurationNs = 0;
};

struct StepNote {
  /// The function that blocked, or the compile's engine and label.
  std::string What;
  /// The job that was running the compile, if any.
  std::string Job;
};

/// The steps of one kind at one site. It has the task and note of the longest,
/// the start of the first, and their whole duration.
struct StepSum : PathStep {
  uint64_t Count = 0;
};

class Path {
public:
  explicit Path(std::shared_ptr<SpillBuffer> Notes) : Notes(std::move(Notes)) {}

  /// Makes the text of a StepNote into a PathStep::Note.
  static uint64_t addNote(SpillBuffer &Notes, std::string_view What,
                          std::string_view Job);
  StepNote note(const PathStep &Of);

  /// Starts anew, for another job.
  void reset(const records::Process &Of, records::Id OfJob);
  /// Puts a step before all others, or makes the first longer if it is alike.
  void prepend(const PathStep &Step);

  uint64_t size() const { return Count; }
  /// In order of time. Each step starts where the one before it ends.
  PathStep operator[](uint64_t Index) {
    return Index ? Later.get(Count - 1 - Index) : First;
  }
  /// Up to Most sums, those that matter, in order of their starts.
  std::vector<StepSum> mainSteps(size_t Most);
  /// As in "run 18 ms, compile 0 ns, ...".
  std::string totalsText() const;

  const records::Process *Proc = nullptr;
  records::Id Job;
  /// By StepKind. They add up to the job's wall time.
  std::array<uint64_t, StepKindNames.size()> TotalNs = {};

private:
  std::shared_ptr<SpillBuffer> Notes;
  PathStep First;
  /// The other steps, last first.
  SpillVector<PathStep> Later;
  uint64_t Count = 0;
};

} // namespace tasktrail

#endif

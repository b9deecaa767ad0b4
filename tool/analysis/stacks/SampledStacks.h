// Adds up samples by stack, and puts the chain of spawns above each.

#ifndef TASKTRAIL_ANALYSIS_STACKS_SAMPLEDSTACKS_H
#define TASKTRAIL_ANALYSIS_STACKS_SAMPLEDSTACKS_H

#include "analysis/stacks/SpawnPaths.h"
#include "support/KeyedSums.h"
#include "tasktrail/parser.h"
#include "llvm/ADT/DenseMap.h"

namespace tasktrail {

struct SampledStack {
  struct Frame {
    /// A function, or a phrase that names a spawn.
    std::string Name;
    /// Null for a spawn that was lost.
    const records::Site *At;
    bool IsSpawn;
  };

  const records::Process *Proc = nullptr;
  std::string_view Stage;
  /// Lasts only for the call.
  const records::JobRef *Job = nullptr;
  /// Outermost first.
  std::vector<Frame> Frames;
  uint64_t Samples = 0, CpuNs = 0;
};

class SampledStacks {
public:
  using Receiver = std::function<void(const SampledStack &)>;

  /// Where a selection cuts the chain of spawns above a sample.
  enum class Chains : uint8_t { WithinSelection, Whole };

  /// At the end of each process, hands over its stacks. Tasks with equal stacks
  /// are handed over separately.
  void start(ParserContext &Context, Receiver Receive,
             Chains Wanted = Chains::WithinSelection);

private:
  struct Sum {
    const records::Stage *In = nullptr;
    const records::Stack *Frames = nullptr;
    uint64_t Samples = 0, CpuNs = 0;

    void operator+=(const Sum &Later) {
      *this = {Later.In, Later.Frames, Samples + Later.Samples,
               CpuNs + Later.CpuNs};
    }
  };
  void add(const records::Sample &Sample);
  SampledStack stackOf(uint64_t Task, const Sum &Total);
  void deliver(const records::Process *Proc, const Receiver &Receive);

  SpawnPaths Spawns;
  /// Keys hold these and not addresses, which would differ from run to run.
  llvm::DenseMap<const records::Stack *, uint64_t> StackNumbers;
  Packer Key;
  KeyedSums<Sum> Sums;
};

} // namespace tasktrail

#endif

// Adds up samples by stack, and puts the chain of spawns above each.

#ifndef TASKTRAIL_ANALYSIS_STACKS_SAMPLEDSTACKS_H
#define TASKTRAIL_ANALYSIS_STACKS_SAMPLEDSTACKS_H

#include "analysis/stacks/SpawnPaths.h"
#include "tasktrail/parser.h"
#include "llvm/ADT/MapVector.h"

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
  const records::JobRef *Job = nullptr;
  /// Outermost first.
  std::vector<Frame> Frames;
  uint64_t Samples = 0, CpuNs = 0;
};

class SampledStacks {
public:
  using Receiver = std::function<void(const SampledStack &)>;

  /// At the end of each process, hands over its stacks. Tasks with equal stacks
  /// are handed over separately.
  void start(ParserContext &Context, Receiver Receive);

private:
  struct Sum {
    const records::Stage *In = nullptr;
    const records::JobRef *Job = nullptr;
    uint64_t Samples = 0, CpuNs = 0;
  };
  void deliver(const records::Process *Proc, const Receiver &Receive);

  SpawnPaths Spawns;
  llvm::MapVector<std::tuple<uint64_t, const void *, const records::Stack *>,
                  Sum>
      Sums;
};

} // namespace tasktrail

#endif

// Names frames only once a process is read, for each distinct stack.

#include "analysis/stacks/SampledStacks.h"
#include "analysis/Display.h"
#include "analysis/StageSum.h"

using namespace llvm;
using namespace tasktrail;

void SampledStacks::start(ParserContext &Context, Receiver Receive) {
  Context.on<records::Spawn>(
      [this](const records::Spawn &Task) { Spawns.add(Task); });
  Context.on<records::Sample>([this](const records::Sample &Sample) {
    Sum &Total = Sums[{Sample.Task.Number, Sample.In, Sample.Frames}];
    Total.In = Sample.In;
    Total.Job = Sample.Job;
    ++Total.Samples;
    Total.CpuNs += Sample.CpuNs;
  });
  Context.on<records::Census>([this, Receive](const records::Census &End) {
    deliver(End.Proc, Receive);
    *this = {};
  });
}

void SampledStacks::deliver(const records::Process *Proc,
                            const Receiver &Receive) {
  for (const auto &[Key, Total] : Sums) {
    auto [Task, In, Stack] = Key;
    SampledStack Whole{Proc, stageName(Total.In), Total.Job,
                       {},   Total.Samples,       Total.CpuNs};
    for (const records::Site &At : Stack->frames())
      Whole.Frames.push_back(
          {At.Function.empty() ? displayLocation(At) : std::string(At.Function),
           &At, false});
    for (uint32_t Path = Spawns.pathOf(Task); Path;
         Path = Spawns.parent(Path)) {
      const SpawnPaths::Step &Step = Spawns.lastStep(Path);
      Whole.Frames.push_back(
          {(Step.IsJob ? "job at " : "spawned at ") + Step.place(), Step.At,
           true});
    }
    std::reverse(Whole.Frames.begin(), Whole.Frames.end());
    Receive(Whole);
  }
}

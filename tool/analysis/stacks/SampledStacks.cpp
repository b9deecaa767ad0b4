// Names frames only once a process is read, for each distinct stack.

#include "analysis/stacks/SampledStacks.h"
#include "analysis/Analysis.h"
#include "analysis/Display.h"
#include "analysis/PackedId.h"
#include "analysis/StageSum.h"

using namespace llvm;
using namespace tasktrail;

void SampledStacks::start(ParserContext &Context, Receiver Receive,
                          Chains Wanted) {
  auto AddSpawn = [this](const records::Spawn &Task) { Spawns.add(Task); };
  if (Wanted == Chains::Whole)
    onWholeLog<records::Spawn>(Context, AddSpawn);
  else
    Context.on<records::Spawn>(AddSpawn);
  Context.on<records::Sample>(
      [this](const records::Sample &Sample) { add(Sample); });
  Context.on<records::Census>([this, Receive](const records::Census &End) {
    deliver(End.Proc, Receive);
    *this = SampledStacks();
  });
}

void SampledStacks::add(const records::Sample &Sample) {
  auto Stack = StackNumbers.try_emplace(Sample.Frames, StackNumbers.size());
  Key.clear().keyNumber(Sample.Task.Number).keyNumber(Stack.first->second);
  Key.text(stageName(Sample.In));
  if (const records::JobRef *Job = Sample.Job)
    Key.number(packId(Job->Task)).text(Job->Name).text(Job->Group);
  Sums[Key] += {Sample.In, Sample.Frames, 1, Sample.CpuNs};
}

SampledStack SampledStacks::stackOf(uint64_t Task, const Sum &Total) {
  SampledStack Whole{nullptr, stageName(Total.In), nullptr,
                     {},      Total.Samples,       Total.CpuNs};
  for (const records::Site &At : Total.Frames->frames())
    Whole.Frames.push_back(
        {At.Function.empty() ? displayLocation(At) : std::string(At.Function),
         &At, false});
  for (uint32_t Path = Spawns.pathOf(Task); Path; Path = Spawns.parent(Path)) {
    const SpawnPaths::Step &Step = Spawns.lastStep(Path);
    Whole.Frames.push_back(
        {(Step.IsJob ? "job at " : "spawned at ") + Step.place(), Step.At,
         true});
  }
  std::reverse(Whole.Frames.begin(), Whole.Frames.end());
  return Whole;
}

void SampledStacks::deliver(const records::Process *Proc,
                            const Receiver &Receive) {
  Sums.takeAll([&](std::string_view Packed, const Sum &Total) {
    Unpacker Parts(Packed);
    SampledStack Whole = stackOf(Parts.keyNumber(), Total);
    Whole.Proc = Proc;
    // The stack and the stage only tell keys apart.
    Parts.keyNumber();
    Parts.text();
    records::JobRef Job;
    if (!Parts.Rest.empty()) {
      Job = {unpackId(Parts.number()), Parts.text(), Parts.text()};
      Whole.Job = &Job;
    }
    Receive(Whole);
  });
}

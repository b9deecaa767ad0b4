// The log marks a thread that ran another job's task as a worker, but a program
// may have no jobs. So a task is also taken for a worker if it came from
// another thread, encloses all else on its own, and some of that came from
// elsewhere too.

#include "analysis/WorkerStages.h"
#include "llvm/ADT/STLExtras.h"

using namespace tasktrail;

void WorkerStages::start(ParserContext &Context) {
  Context.on<records::Slice>(
      [this](const records::Slice &Slice) { add(Slice); });
  Context.on<records::Census>(
      [this](const records::Census &) { endProcess(); });
}

void WorkerStages::add(const records::Slice &Slice) {
  const records::Task *Task = Slice.Owner;
  if (!Task)
    return;
  if (Task->Worker && Task->In)
    Names.insert(Task->In->Name);
  Thread &On = Threads[Slice.Thread];
  bool IsForeign = Task->Thread != Slice.Thread;
  On.Foreign += IsForeign && On.Foreign < 2;
  On.FirstNs = std::min(On.FirstNs, Slice.TimeNs);
  On.LastNs = std::max(On.LastNs, Slice.TimeNs + Slice.WallNs);
  if (Slice.WallNs <= On.OuterNs)
    return;
  On.OuterNs = Slice.WallNs;
  On.Outer = IsForeign && !Task->isJob() ? Task->In : nullptr;
}

void WorkerStages::endProcess() {
  for (const Thread &Each : llvm::make_second_range(Threads))
    if (Each.Outer && Each.Foreign == 2 &&
        Each.OuterNs >= Each.LastNs - Each.FirstNs)
      Names.insert(Each.Outer->Name);
  Threads.clear();
}

// Makes each compile id a job of one task, whose slices are its compiles.

#include "reader/torch/CompileIds.h"
#include "internal/log_format.h"
#include "llvm/ADT/SmallSet.h"

using namespace llvm;

namespace tasktrail::torch {
namespace {

const records::Stage CompileStage{"torch.compile"};

std::string nameOf(Json Record) {
  std::optional<uint64_t> Autograd =
      field<uint64_t>(Record, "compiled_autograd_id");
  std::optional<uint64_t> Frame = field<uint64_t>(Record, "frame_id");
  std::optional<uint64_t> Compile = field<uint64_t>(Record, "frame_compile_id");
  std::string Name = Autograd ? "!" + std::to_string(*Autograd) : "";
  if (Frame)
    Name += (Autograd ? "/" : "") + std::to_string(*Frame) + "/" +
            (Compile ? std::to_string(*Compile) : "-");
  return Name;
}

/// The compiles, and then the one that never ended.
std::vector<CompileJob::Stretch> slicesOf(const CompileJob &Job) {
  std::vector<CompileJob::Stretch> Slices = Job.Compiles;
  if (Job.OpenSinceNs)
    Slices.push_back(
        {*Job.OpenSinceNs, Job.LastNs - *Job.OpenSinceNs, Job.Thread});
  return Slices;
}

records::Task taskOf(const CompileJob &Job, const records::Process &Proc) {
  records::Task Task;
  Task.Proc = &Proc;
  Task.Spawn::Task = Job.Ref->Task;
  Task.Job = Job.Ref;
  Task.TimeNs = Job.FirstNs;
  Task.At = Job.At;
  Task.In = &CompileStage;
  Task.Thread = Job.Thread;
  Task.Running = Job.OpenSinceNs.has_value();
  Task.QueueNs = 0;
  Task.CompileCount = Job.Compiles.size();
  for (const CompileJob::Stretch &Compile : Job.Compiles)
    Task.CompileNs += Compile.WallNs;
  Task.RecompileNs = Job.Recompile ? Task.CompileNs : 0;
  SmallSet<uint32_t, 2> Threads;
  for (const CompileJob::Stretch &Slice : slicesOf(Job)) {
    ++Task.Slices;
    Task.RunNs += Slice.WallNs;
    Task.TimeNs = std::min(Task.TimeNs, Slice.StartNs);
    Threads.insert(Slice.Thread);
  }
  Task.Threads = Threads.size();
  Task.WallNs = std::max(Job.LastNs - Task.TimeNs, Task.RunNs);
  return Task;
}

void deliverTask(const CompileJob &Job, const records::Task &Task, Sink &Into) {
  Into.channel<records::Spawn>()(Task);
  Into.channel<records::Task>()(Task);
  std::vector<CompileJob::Stretch> Slices = slicesOf(Job);
  for (const CompileJob::Stretch &Stretch : Slices) {
    records::Slice Slice;
    static_cast<records::Record &>(Slice) = Task;
    Slice.Owner = &Task;
    Slice.TimeNs = Stretch.StartNs;
    Slice.Thread = Stretch.Thread;
    Slice.WallNs = Slice.RunNs = Stretch.WallNs;
    Slice.Running = Task.Running && &Stretch == &Slices.back();
    Into.channel<records::Slice>()(Slice);
    if (Slice.Running)
      Into.channel<records::RunningTask>()({Task, Slice.Thread, Slice.WallNs});
  }
}

records::StageTotals totalsOf(const std::deque<CompileJob> &Jobs) {
  records::StageTotals Totals;
  Totals.In = &CompileStage;
  Totals.Spawned = Totals.Started = Jobs.size();
  std::map<unsigned, uint64_t> Buckets;
  for (const CompileJob &Job : Jobs)
    for (const CompileJob::Stretch &Compile : Job.Compiles) {
      Totals.RunNs += Compile.WallNs;
      Totals.MaxNs = std::max(Totals.MaxNs, Compile.WallNs);
      // The buckets end at about 2^45 ticks, so a tick is a microsecond here.
      ++Buckets[format::histogramBucket(Compile.WallNs / 1000)];
    }
  Totals.CompileNs = Totals.RunNs;
  for (auto [Bucket, Slices] : Buckets)
    Totals.Histogram.push_back({format::histogramFloor(Bucket) * 1000,
                                format::histogramFloor(Bucket + 1) * 1000,
                                Slices});
  return Totals;
}

} // namespace

CompileJob *CompileIds::jobOf(Json Record, uint64_t TimeNs, uint32_t Thread) {
  std::string Name = nameOf(Record);
  if (Name.empty())
    return nullptr;
  CompileJob *&Job = ByName[Name];
  if (!Job) {
    Job = &Jobs.emplace_back();
    // The compiles of one frame, as 3/0 and 3/1, are the group "3".
    StringRef Saved = Into.save(Name);
    Job->Ref = &Into.make<records::JobRef>(records::JobRef{
        {Proc.Index, Jobs.size()}, Saved, Saved.rsplit('/').first});
    Job->Recompile = field<uint64_t>(Record, "frame_compile_id").value_or(0);
    Job->Thread = Thread;
    Job->FirstNs = TimeNs;
  }
  Job->LastNs = std::max(Job->LastNs, TimeNs);
  return Job;
}

void CompileIds::finish() {
  for (const CompileJob &Job : Jobs)
    deliverTask(Job, taskOf(Job, Proc), Into);
  for (const CompileJob &Job : Jobs) {
    records::Task Task = taskOf(Job, Proc);
    Into.channel<records::Job>()({Task, Task, Job.At, 1, Task.Running, {}});
  }
  if (Jobs.empty())
    return;
  records::StageTotals Totals = totalsOf(Jobs);
  Totals.Proc = &Proc;
  Into.channel<records::StageTotals>()(Totals);
}

} // namespace tasktrail::torch

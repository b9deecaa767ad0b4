// A parser for the first release's headers, which are in include/. It lists
// the fields of every kind of record, so any that has moved reads wrongly.

#include <tasktrail/parser.h>

using namespace tasktrail;
using namespace tasktrail::records;

namespace {

Value origin(const Record &R) {
  return Value::List{R.Proc->Pid, R.Task, R.Job, R.TimeNs};
}
Value times(const Times &T) {
  return Value::List{T.WallNs,       T.RunNs,       T.CompileNs,
                     T.CompileCount, T.RecompileNs, T.CompileWaitNs};
}
Value spawn(const Spawn &R) {
  return Value::List{origin(R), R.Parent, R.At, R.In, R.Thread, R.Profiled};
}
Value frames(const Stack *Given) {
  Value::List All;
  if (Given)
    for (const Site &Frame : Given->frames())
      All.push_back(Value::List{Frame.Object, Frame.Address});
  return All;
}
Value counters(const std::vector<Counter> &Given) {
  Value::Map All;
  for (const Counter &Each : Given)
    All.emplace_back(Each.Name, Each.Amount);
  return All;
}
Value add(const Registration &R) {
  return Value::List{origin(R),  R.Registry, R.Key,
                     R.KeyCut,   R.KeyHash,  int(R.Final),
                     R.Instance, R.At,       frames(R.Callers)};
}

class Fields : public Parser {
  Table Result{"fields", {{"kind"}, {"fields"}}};

  template <class R>
  void list(ParserContext &To, Value::List (*Read)(const R &)) {
    To.on<R>([this, Read](const R &Given) {
      Result.Rows.push_back({R::Kind, Read(Given)});
    });
  }

  std::string name() const override { return "fields"; }

#define LIST(Type, ...)                                                        \
  list<Type>(To, [](const Type &R) { return Value::List{__VA_ARGS__}; })

  void start(ParserContext &To) override {
    LIST(Process, R.Index, R.Pid, R.ParentPid, R.Rank, R.Host, R.Options,
         R.Arguments.back(), R.StartUnixNs, R.Ended);
    LIST(CounterName, R.Name);
    LIST(Registration, add(R));
    LIST(Duplicate, add(R.First), add(R.Second), int(R.Kept));
    LIST(Spawn, spawn(R));
    LIST(Task, spawn(R), times(R), R.Slices, R.Threads, R.QueueNs,
         R.Used ? R.Used->CpuNs : 0, R.Running, counters(R.Counters));
    LIST(Slice, origin(R), R.Owner ? R.Owner->Slices : 0, R.Thread, R.WallNs,
         R.RunNs, R.Running);
    LIST(RunningTask, spawn(R), R.RunningOn, R.RunningForNs);
    LIST(Job, origin(R), times(R), R.At, R.Tasks, R.Running,
         counters(R.Counters));
    LIST(StageTotals, R.In, R.Spawned, R.Started, R.Profiled, R.RunNs,
         R.CompileNs, R.MaxNs,
         R.Histogram.empty() ? 0 : R.Histogram.back().HighNs);
    LIST(Compile, origin(R), R.Engine, R.Label, R.At, R.Thread, R.WallNs,
         R.SpanNs, R.CpuNs, R.Recompile, R.Failure, frames(R.Callers));
    LIST(CompileWait, origin(R), R.Thread, R.WaitNs);
    LIST(Sample, origin(R), R.In, R.Thread, R.CpuNs, frames(R.Frames));
    LIST(Event, origin(R), R.Name, R.Data, R.Thread, R.Cut);
    LIST(Artifact, origin(R), R.Name, R.Payload.size(), R.Encoding, R.Cut);
    LIST(Problem, R.Name, R.Count);
    LIST(Census, R.Records, R.Registrations, R.Tasks, R.Jobs, R.Compiles,
         R.Samples, R.EndNs);
  }

  std::vector<Output> finish() override { return {Result}; }
};

} // namespace

TASKTRAIL_PARSER(Fields);

// A slice, a compile or a wait is a complete event; a spawn is a flow.

#include "export/ChromeEvents.h"
#include "analysis/Display.h"
#include "analysis/stacks/SpawnPaths.h"
#include "reader/Following.h"
#include "reader/torch/Records.h"
#include "llvm/Support/Path.h"

using namespace tasktrail;

/// Phases overlap their compile without nesting in it, so they need a track
/// apart: one numbered past any thread's id.
constexpr uint32_t PhaseTracks = 1 << 23;

static double microseconds(uint64_t Ns) { return double(int64_t(Ns)) / 1000; }

static Value siteText(const records::Site *At) {
  return At ? Value(displaySite(*At)) : Value();
}

void ChromeEvents::send(const records::Record &At, uint32_t Thread,
                        const char *Type, const char *Category,
                        std::string_view Name, Value::Map Rest) {
  Shown &In = Processes[At.Proc->Index];
  if (*Type != 'M')
    In.Threads.insert(Thread);
  Value::Map Event;
  Event.reserve(6 + Rest.size());
  Event.emplace_back("ph", Type);
  Event.emplace_back("cat", Category);
  Event.emplace_back("name", Name);
  Event.emplace_back("pid", In.Pid);
  Event.emplace_back("tid", Thread);
  Event.emplace_back(
      "ts", microseconds(At.Proc->StartUnixNs + At.TimeNs - OriginUnixNs));
  std::move(Rest.begin(), Rest.end(), std::back_inserter(Event));
  Receive(At, std::move(Event));
}

void ChromeEvents::sendSpan(const records::Record &At, uint32_t Thread,
                            const char *Category, std::string_view Name,
                            uint64_t WallNs, Value::Map Details) {
  Details.emplace_back("task", At.Task);
  Details.emplace_back("job", At.Job);
  Value::Map Rest{{"dur", microseconds(WallNs)}};
  Rest.emplace_back("args", std::move(Details));
  send(At, Thread, "X", Category, Name, std::move(Rest));
}

void ChromeEvents::addProcess(const records::Process &Proc) {
  if (Follows && UsedPids.empty())
    OriginUnixNs = Proc.StartUnixNs;
  uint32_t Pid = Proc.Pid && !UsedPids.count(Proc.Pid) ? Proc.Pid
                 : UsedPids.empty()                    ? 1
                                                       : *UsedPids.rbegin() + 1;
  UsedPids.insert(Pid);
  std::string Name(Proc.Arguments.empty()
                       ? llvm::StringRef(Proc.Format)
                       : llvm::sys::path::filename(Proc.Arguments.front()));
  Processes[LatestProcess = Proc.Index] = {Pid, Name, {}, {}};
  if (Proc.Rank)
    Name += " rank " + std::to_string(*Proc.Rank);
  records::Record Start;
  Start.Proc = &Proc;
  send(Start, 0, "M", "__metadata", "process_name",
       {{"args", Value::Map{{"name", Name}}}});
}

void ChromeEvents::nameThreads(const records::Process &Proc) {
  records::Record Start;
  Start.Proc = &Proc;
  const auto &[Pid, Program, Threads, ThreadNames] = Processes[Proc.Index];
  for (uint32_t Thread : Threads) {
    // As in the kernel, a thread has the program's name until it is given one.
    auto Given = ThreadNames.find(Thread);
    std::string Name = Given != ThreadNames.end() ? Given->second
                       : Thread >= PhaseTracks    ? "phases"
                                                  : Program;
    send(Start, Thread, "M", "__metadata", "thread_name",
         {{"args", Value::Map{{"name", Name}}}});
  }
  Processes.erase(Proc.Index);
}

void ChromeEvents::addFlow(const records::Slice &First) {
  const records::Task &Task = *First.Owner;
  // Perfetto starts a flow at the slice that began last on the thread, even one
  // that has ended, and drops it if there is none. So each has its own.
  sendSpan(Task, Task.Thread, "spawn", "spawn", 0);
  ++Flows;
  send(Task, Task.Thread, "s", "spawn", "spawn", {{"id", Flows}});
  send(First, First.Thread, "f", "spawn", "spawn",
       {{"id", Flows}, {"bp", "e"}});
}

void ChromeEvents::addSlice(const records::Slice &Slice) {
  const records::Task *Task = Slice.Owner;
  bool IsJob = Task && Task->isJob();
  Value::Map Details{{"site", siteText(Task ? Task->At : nullptr)}};
  if (Slice.Running)
    Details.emplace_back("running", true);
  sendSpan(Slice, Slice.Thread, IsJob ? "job" : "task", sliceName(Slice),
           Slice.WallNs, std::move(Details));
  if (std::exchange(LastTask, Slice.Task) != Slice.Task && Task && Task->At &&
      !IsJob)
    addFlow(Slice);
}

void ChromeEvents::start(ParserContext &Context) {
  Context.on<records::Process>(
      [this](const records::Process &Proc) { addProcess(Proc); });
  Context.on<records::ThreadName>([this](const records::ThreadName &Named) {
    Processes[LatestProcess].ThreadNames[Named.Thread] = Named.Name;
  });
  if (Follows)
    Context.on<Moment>([this](const Moment &Now) {
      if (!Now.Last)
        return;
      for (const records::ThreadName &Named : Now.Threads)
        Processes[Now.Proc->Index].ThreadNames[Named.Thread] = Named.Name;
      nameThreads(*Now.Proc);
    });
  else
    Context.on<records::Census>(
        [this](const records::Census &End) { nameThreads(*End.Proc); });
  Context.on<records::Slice>(
      [this](const records::Slice &Slice) { addSlice(Slice); });
  Context.on<records::Compile>([this](const records::Compile &Compile) {
    sendSpan(Compile, Compile.Thread, "compile",
             "compile " + std::string(Compile.Label.value_or(Compile.Engine)),
             Compile.SpanNs,
             {{"engine", Compile.Engine},
              {"recompile", Compile.Recompile},
              {"site", siteText(Compile.At)}});
  });
  Context.on<records::CompileWait>([this](records::CompileWait Wait) {
    Wait.TimeNs -= std::min(Wait.TimeNs, Wait.WaitNs);
    sendSpan(Wait, Wait.Thread, "compile_wait", "compile wait", Wait.WaitNs);
  });
  Context.on<torch::Phase>([this](const torch::Phase &Phase) {
    sendSpan(Phase, Phase.Thread + PhaseTracks, "phase", Phase.Name,
             Phase.WallNs);
  });
  Context.on<records::Event>([this](const records::Event &Event) {
    if (Event.Proc->Format == torch::FormatName &&
        Event.Name == torch::ChromeEventName)
      return;
    send(Event, Event.Thread, "i", "event", Event.Name,
         {{"s", "t"},
          {"args", Value::Map{{"data", Event.Data}, {"job", Event.Job}}}});
  });
}

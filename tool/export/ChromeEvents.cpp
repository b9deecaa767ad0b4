// A slice, a compile or a wait is a complete event; a spawn is a flow.

#include "export/ChromeEvents.h"
#include "analysis/Display.h"
#include "analysis/stacks/SpawnPaths.h"
#include "reader/Following.h"
#include "reader/UnixTime.h"
#include "reader/torch/Records.h"
#include "llvm/Support/Path.h"

using namespace tasktrail;

/// Phases overlap their compile without nesting in it, so they need a track
/// apart: one numbered past any thread's id.
constexpr uint32_t PhaseTracks = 1 << 23;

void ChromeEvents::turnToTrack(const records::Process &Proc, uint32_t Thread) {
  Shown &In = Processes[Proc.Index];
  auto Known = In.Threads.find(Thread);
  if (Known == In.Threads.end())
    Known = In.Threads
                .emplace(Thread, JsonWriter()
                                     .key("pid")
                                     .value(In.Pid)
                                     .key("tid")
                                     .value(Thread)
                                     .text())
                .first;
  Track = &Known->second;
  TrackProcess = Proc.Index;
  TrackThread = Thread;
}

const JsonFragment &ChromeEvents::siteJson(const records::Site *At) {
  auto Known = Sites.find(At);
  if (LLVM_UNLIKELY(Known == Sites.end()))
    Known =
        Sites
            .try_emplace(At, JsonWriter()
                                 .value(At ? Value(displaySite(*At)) : Value())
                                 .text())
            .first;
  return Known->second;
}

template <class Text>
LLVM_ATTRIBUTE_ALWAYS_INLINE void
ChromeEvents::begin(const records::Record &At, uint32_t Thread,
                    std::string_view Type, std::string_view Category,
                    const Text &Name) {
  if (!Track || TrackThread != Thread || TrackProcess != At.Proc->Index)
    turnToTrack(*At.Proc, Thread);
  auto SinceOrigin = int64_t(unixTimeOf(At) - OriginUnixNs);
  const JsonFragment &Where = *Track;
  JsonWriter &Out = Json;
  Out.raw(R"({"ph":")").raw(Type).raw(R"(","cat":")").raw(Category);
  if constexpr (std::is_array_v<Text>)
    Out.raw(R"(","name":")").raw(Name).raw("\"");
  else
    Out.raw(R"(","name":)").value(Name);
  Out.raw(Where).key("ts").thousandths(SinceOrigin);
}

template <class Text>
LLVM_ATTRIBUTE_ALWAYS_INLINE void
ChromeEvents::beginSpan(const records::Record &At, uint32_t Thread,
                        std::string_view Category, const Text &Name,
                        uint64_t WallNs) {
  begin(At, Thread, "X", Category, Name);
  Json.key("dur").thousandths(int64_t(WallNs)).raw(R"(,"args":{)");
}

void ChromeEvents::send(const records::Record &At) {
  Json.raw("}");
  Receive(At);
}

void ChromeEvents::sendSpan(const records::Record &At) {
  if (Json.text().back() != '{')
    Json.raw(",");
  Json.raw(R"("task":)").value(At.Task).key("job").value(At.Job).raw("}}");
  Receive(At);
}

void ChromeEvents::sendName(const records::Process &Proc, uint32_t Thread,
                            std::string_view Of, std::string_view Name) {
  records::Record Start;
  Start.Proc = &Proc;
  begin(Start, Thread, "M", "__metadata", Of);
  Json.key("args").key("name", '{').value(Name).raw("}");
  send(Start);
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
  Track = nullptr;
  if (Proc.Rank)
    Name += " rank " + std::to_string(*Proc.Rank);
  sendName(Proc, 0, "process_name", Name);
  // That event was on no thread.
  Processes[Proc.Index].Threads.clear();
  Track = nullptr;
}

void ChromeEvents::nameThreads(const records::Process &Proc) {
  const auto &[Pid, Program, Threads, ThreadNames] = Processes[Proc.Index];
  for (const auto &[Thread, Unused] : Threads) {
    // As in the kernel, a thread has the program's name until it is given one.
    auto Given = ThreadNames.find(Thread);
    std::string Name = Given != ThreadNames.end() ? Given->second
                       : Thread >= PhaseTracks    ? "phases"
                                                  : Program;
    sendName(Proc, Thread, "thread_name", Name);
  }
  Processes.erase(Proc.Index);
  Track = nullptr;
  Sites.clear();
}

void ChromeEvents::addFlow(const records::Slice &First) {
  const records::Task &Task = *First.Owner;
  // Perfetto starts a flow at the slice that began last on the thread, even one
  // that has ended, and drops it if there is none. So each has its own.
  beginSpan(Task, Task.Thread, "spawn", "spawn", 0);
  sendSpan(Task);
  begin(Task, Task.Thread, "s", "spawn", "spawn");
  Json.key("id").value(++Flows);
  send(Task);
  begin(First, First.Thread, "f", "spawn", "spawn");
  Json.key("id").value(Flows).raw(R"(,"bp":"e")");
  send(First);
}

void ChromeEvents::addSlice(const records::Slice &Slice) {
  const records::Task *Task = Slice.Owner;
  bool IsJob = Task && Task->isJob();
  beginSpan(Slice, Slice.Thread, IsJob ? "job" : "task", sliceName(Slice),
            Slice.WallNs);
  Json.raw(R"("site":)").raw(siteJson(Task ? Task->At : nullptr));
  if (Slice.Running)
    Json.key("running").value(true);
  sendSpan(Slice);
  if (std::exchange(LastTask, Slice.Task) != Slice.Task && Task && Task->At &&
      Task->QueueNs && !IsJob)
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
    beginSpan(Compile, Compile.Thread, "compile",
              "compile " + std::string(Compile.Label.value_or(Compile.Engine)),
              Compile.SpanNs);
    Json.raw(R"("engine":)").value(Compile.Engine);
    Json.key("recompile").value(Compile.Recompile);
    Json.key("site").raw(siteJson(Compile.At));
    sendSpan(Compile);
  });
  Context.on<records::CompileWait>([this](records::CompileWait Wait) {
    Wait.TimeNs -= std::min(Wait.TimeNs, Wait.WaitNs);
    beginSpan(Wait, Wait.Thread, "compile_wait", "compile wait", Wait.WaitNs);
    sendSpan(Wait);
  });
  Context.on<torch::Phase>([this](const torch::Phase &Phase) {
    beginSpan(Phase, Phase.Thread + PhaseTracks, "phase", Phase.Name,
              Phase.WallNs);
    sendSpan(Phase);
  });
  Context.on<records::Event>([this](const records::Event &Event) {
    if (Event.Proc->Format == torch::FormatName &&
        Event.Name == torch::ChromeEventName)
      return;
    begin(Event, Event.Thread, "i", "event", Event.Name);
    Json.key("s").value("t").key("args").key("data", '{').value(Event.Data);
    Json.key("job").value(Event.Job).raw("}");
    send(Event);
  });
}

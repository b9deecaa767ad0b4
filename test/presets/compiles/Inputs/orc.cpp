// Ordinary uses of ORC, for the orc-*.test files.
//
// Usage: orc SCENARIO eager|lazy THREADS

#include "Inputs/pool.h"
#include <atomic>
#include <fstream>
#include <llvm/AsmParser/Parser.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <unistd.h>
#if LLVM_VERSION_MAJOR >= 21
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>
#endif

using namespace llvm;
using namespace llvm::orc;
using app::request;

static const ExitOnError OrExit;
static LLLazyJITBuilder Builder;
static std::unique_ptr<LLLazyJIT> Jit;
static bool IsLazy;

static void create() { Jit = OrExit(Builder.create()); }

static ThreadSafeModule parse(const std::string &Text) {
  auto Context = std::make_unique<LLVMContext>();
  SMDiagnostic Fault;
  auto Parsed = parseAssemblyString(Text, Fault, *Context);
  return {std::move(Parsed), std::move(Context)};
}

static void add(const std::string &Text) {
  OrExit(IsLazy ? Jit->addLazyIRModule(parse(Text))
                : Jit->addIRModule(parse(Text)));
}

static std::string constant(const std::string &Name) {
  return "define i32 @" + Name + "() { ret i32 7 }\n";
}

static int call(StringRef Name) {
  return OrExit(Jit->lookup(Name)).toPtr<int()>()();
}

static void query(const std::string &Job, StringRef Function) {
  request(Job, [&] { outs() << Job << " = " << call(Function) << "\n"; });
}

/// Runs Action where an optimizer would.
static void onOptimize(std::function<void()> Action) {
  Jit->getIRTransformLayer().setTransform(
      [=](ThreadSafeModule Module, MaterializationResponsibility &) {
        Action();
        return Module;
      });
}

static void stock() {
  create();
  onOptimize([] { app::burn(20000); });
  add(constant("one"));
  add(constant("leaf"));
  add(constant("unused"));
  add("declare i32 @leaf()\n"
      "define i32 @root() { %v = call i32 @leaf()\n ret i32 %v }");
  query("first", "one");
  query("linked", "root");
  query("cached", "one");
}

static void labels() {
  create();
  add(constant("a") + constant("b") + "define internal void @c() { ret void }");
  query("few", "a");
  int Round = 0;
  for (std::string Last : {"y", "z", "y"}) {
    JITDylib &Library = Jit->getMainJITDylib();
    ResourceTrackerSP Tracker = Library.createResourceTracker();
    std::string Text = constant("p") + constant("q") + constant("r") +
                       constant("s") + constant(Last);
    OrExit(Jit->addIRModule(Tracker, parse(Text)));
    query("many" + std::to_string(++Round), "p");
    OrExit(Tracker->remove());
  }
  OrExit(Jit->getIRCompileLayer().add(Jit->getMainJITDylib(),
                                      parse("@table = global i32 1")));
  request("data", [] { OrExit(Jit->lookup("table")); });
}

static bool isAsleep(int Thread) {
  std::ifstream Status("/proc/self/task/" + std::to_string(Thread) + "/stat");
  std::string Id, Name, State;
  Status >> Id >> Name >> State;
  return State == "S";
}

/// The compile goes on until the second query has been blocked for a while.
static void sharedSymbol() {
  create();
  std::atomic<int> Compiling = 0, Second = 0;
  onOptimize([&] {
    Compiling = true;
    for (int Naps = 0; Naps < 30; usleep(1000))
      Naps += Second && isAsleep(Second);
  });
  add(constant("wanted"));
  std::thread Other([&] {
    while (!Compiling)
      usleep(1000);
    request("second", [&] {
      Second = gettid();
      call("wanted");
    });
  });
  request("first", [] { call("wanted"); });
  Other.join();
}

static void limit() {
  create();
  std::atomic<int> Active = 0;
  std::atomic<bool> Overlapped = false;
  onOptimize([&] {
    if (++Active > 1)
      Overlapped = true;
    usleep(20000);
    --Active;
  });
  SymbolLookupSet Names;
  for (const char *Name : {"a", "b", "c"}) {
    add(constant(Name));
    Names.add(Jit->mangleAndIntern(Name));
  }
  request("all", [&] {
    OrExit(Jit->getExecutionSession().lookup(
        makeJITDylibSearchOrder(&Jit->getMainJITDylib()), Names));
  });
  outs() << (Overlapped ? "together\n" : "one at a time\n");
}

struct Compiler : ConcurrentIRCompiler {
  using ConcurrentIRCompiler::ConcurrentIRCompiler;
  Expected<std::unique_ptr<MemoryBuffer>> operator()(Module &M) override {
    ++Count;
    if (M.getFunction("refused"))
      return createStringError("refused by the compiler");
    return ConcurrentIRCompiler::operator()(M);
  }
  int Count = 0;
};

static void useCompiler() {
  Builder.setCompileFunctionCreator([](JITTargetMachineBuilder Machine) {
    outs() << "making the compiler\n";
    return std::make_unique<Compiler>(std::move(Machine));
  });
}

static void callbacks() {
  IRCompileLayer *Early = nullptr;
  useCompiler();
  Builder.setProcessSymbolsJITDylibSetup([&](LLJIT &J) {
    Early = &J.getIRCompileLayer();
    return JITDylibSP(&J.getExecutionSession().createBareJITDylib("process"));
  });
  Builder.setPrePlatformSetup([](LLJIT &) {
    outs() << "before the platform\n";
    return Error::success();
  });
  create();
  add(constant("one"));
  query("first", "one");
  outs() << static_cast<Compiler &>(Early->getCompiler()).Count
         << " compiled\n";
}

static int fallback() { return -1; }

static void failures() {
  LLJITBuilder Failing;
  Failing.setCompileFunctionCreator(
      [](JITTargetMachineBuilder) { return createStringError("no compiler"); });
  outs() << toString(Failing.create().takeError()) << "\n";

  useCompiler();
  Builder.setLazyCompileFailureAddr(ExecutorAddr::fromPtr(fallback));
  create();
  Jit->getExecutionSession().setErrorReporter(consumeError);
  add(constant("refused"));
  add(constant("one"));
  query("failed", "refused");
  query("next", "one");
}

/// Runs ORC's work on a thread of its own, by a route that no rule names.
struct Dispatcher : TaskDispatcher {
  void dispatch(std::unique_ptr<Task> Work) override {
    Materialized += isa<MaterializationTask>(*Work);
    Worker->post([Owned = std::shared_ptr(std::move(Work))] { Owned->run(); });
  }
  void shutdown() override {
    Worker.reset();
    outs() << "shut down\n";
  }
  std::optional<app::Pool> Worker{1};
  std::atomic<int> Materialized = 0;
};

static void ownControl(bool AsSession) {
  auto Owned = std::make_unique<Dispatcher>();
  Dispatcher &Mine = *Owned;
  auto Control =
      OrExit(SelfExecutorProcessControl::Create(nullptr, std::move(Owned)));
  if (AsSession)
    Builder.setExecutionSession(
        std::make_unique<ExecutionSession>(std::move(Control)));
  else
    Builder.setExecutorProcessControl(std::move(Control));
  create();
  add(constant("one"));
  query("first", "one");
  outs() << (Mine.Materialized ? "dispatched\n" : "bypassed\n");
}

static void downcast() {
  ownControl(false);
  TaskDispatcher &Found =
      Jit->getExecutionSession().getExecutorProcessControl().getDispatcher();
  outs() << (dynamic_cast<Dispatcher *>(&Found) ? "mine\n" : "another\n");
  add(constant("two"));
  query("later", "two");
}

int main(int, char **Arguments) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  IsLazy = StringRef(Arguments[2]) == "lazy";
  Builder.setNumCompileThreads(atoi(Arguments[3]));
  const std::map<std::string, void (*)()> Scenarios = {
      {"stock", stock},
      {"labels", labels},
      {"shared", sharedSymbol},
      {"limit", limit},
      {"callbacks", callbacks},
      {"failures", failures},
      {"control", [] { ownControl(false); }},
      {"session", [] { ownControl(true); }},
      {"downcast", downcast}};
  Scenarios.at(Arguments[1])();
  Jit.reset();
}

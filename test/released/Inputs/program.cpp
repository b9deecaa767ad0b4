// The program behind the logs and program.s.gz. It reaches every hook and makes
// every kind of record. Those files hold its line numbers, so do not edit it.

#include <coroutine>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string_view>
#include <sys/wait.h>
#include <tasktrail/tasktrail.h>
#include <ucontext.h>
#include <unistd.h>

struct Table {
  Table() {}
  ~Table() {}
  void add(const char *Space, std::string_view Name) {}
  void drop(const char *Space, const char *Name) {}
};
static void addBuiltin(Table &To, const char *Name) { To.add("sys", Name); }
struct Codec {
  Codec(const char *Name, const char *const *Aliases) {}
};
template <class T, class... A> static T make(A... Given) { return T(Given...); }
struct Http {
  static constexpr unsigned Number = 80;
};
template <class Port> static void addPort() {}
static void addOffset(int) {}
static void note(const char *) {}

static void burn(long Turns) {
  while (Turns--)
    asm volatile("");
}
static void compile(const char *, unsigned Microseconds = 100) {
  usleep(Microseconds);
}
static void prepare(const char *Text, int Size) {}
static void awaitCode(pthread_t Compiler) { pthread_join(Compiler, nullptr); }

struct Request {
  const char *Name;
  const char *name() const { return Name; }
};
template <class F> static void request(Request Query, F Body) { Body(); }
template <class F> static void runNow(const char *Stage, F Work) { Work(); }
template <class F> static void runLater(F Work) { runNow("later", Work); }
template <class F> static void post(F Work) {}
template <class F> static void onThread(F Work) { Work(); }
static void watch(void (*Callback)(void *), void *Data) { Callback(Data); }

struct Driver {
  const char *Stage = "driver";
  ~Driver() {}
  void run() { note("driver"); }
};
static void enqueue(int *) {}
static void enqueueOwned(Driver *) {}
static void drive(int, int *) { note("object"); }

struct Lazy {
  struct promise_type {
    Lazy get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> Handle;
  void finish() { Handle.resume(), Handle.destroy(); }
};
static Lazy Launched;
static void launch(Lazy Started) { Launched = Started; }
static Lazy step() { co_return note("coroutine"); }
static Lazy session(const char *Name) { co_return note("session"); }

static ucontext_t Caller, Fiber;
static void makeFiber(ucontext_t *Context, void (*Body)()) {
  static char Stack[1 << 18];
  getcontext(Context);
  Context->uc_stack = {Stack, 0, sizeof Stack};
  Context->uc_link = &Caller;
  (*&makecontext)(Context, Body, 0);
}
static void jump(ucontext_t *To) { (*&swapcontext)(&Caller, To); }

static void selfTest(Table &Functions) {
  Functions.add("test", "unseen");
  runNow("unseen", [] {});
  compile("unseen");
}

static void registerAll() {
  Table Functions;
  Functions.add("math", "abs");
  addBuiltin(Functions, "now");
  Functions.add("math", "abs");
  Functions.add("math", "old");
  Functions.drop("math", "old");
  selfTest(Functions);
  static const char *const Aliases[] = {"zst", nullptr};
  make<Codec>("zstd", Aliases);
  Codec("zst", nullptr);
  addPort<Http>(), addPort<Http>();
  addOffset(-1);
  note(nullptr);
}

/// Calls the hooks that only a library's adapter does.
static void adapt() {
  static int Object;
  tasktrail_site *Site = __tasktrail_site_at(6, 0, "adapter", "a.h", 7, "run");
  if (!Site)
    return;
  __tasktrail_spawn_object(Site, 0, &Object);
  tasktrail_mark Mark = __tasktrail_resume(__tasktrail_object_task(&Object));
  note("adapter");
  __tasktrail_leave(Mark);
  __tasktrail_forget_object(&Object);
}

static void spawnAll() {
  static int Object;
  Driver Owned;
  request({"spawns"}, [&] {
    runNow("scan", [] { runLater([] { note("nested"); }); });
    post([] {});
    onThread([] { note("thread"); });
    watch([](void *) { note("callback"); }, &Object);
    enqueue(&Object);
    enqueueOwned(&Owned);
    launch(step());
    makeFiber(&Fiber, [] { note("fiber"); });
    adapt();
  });
  drive(0, &Object);
  Owned.run();
  Launched.finish();
  jump(&Fiber);
  session("chat").finish();
}

static void *compileSlowly(void *) { return compile("slow", 50000), nullptr; }

static void compileAll() {
  compile("start-up");
  request({"compiles"}, [] {
    compile("a+b"), compile("a+b");
    prepare("select 1; select 2", 8);
    pthread_t Compiler;
    pthread_create(&Compiler, nullptr, compileSlowly, nullptr);
    awaitCode(Compiler);
  });
}

static void useHeader() {
  tasktrail::enable(), tasktrail::start();
  tasktrail::Job Job("header");
  {
    tasktrail::Stage Stage("named");
    post([] {});
    tasktrail::CompileScope Compiling("own", "x");
  }
  tasktrail::count("rows", 7), tasktrail::count("rows", -2);
  tasktrail::event("cache_miss", R"({"n":3})");
  tasktrail::artifact("plan", "scan\n\t\xff");
  printf("compiles %d of %d, rows %d, codecs %d, losses %d\n",
         int(tasktrail::currentJob().compileCount()),
         int(tasktrail::processCompiles().Count), int(Job.counter("rows")),
         int(tasktrail::where("codec", "zst").size()),
         int(tasktrail::losses()));
  tasktrail::disable();
}

int main(int Count, char **Arguments) {
  std::string_view Mode = Count > 1 ? Arguments[1] : "";
  if (Mode == "killed") {
    request({"done"}, [] { runNow("scan", [] { note("before"); }); });
    request({"doomed"}, [] { runNow("scan", [] { raise(SIGKILL); }); });
  } else if (Mode == "forked") {
    request({"parent"}, [] {
      if (fork())
        return void(wait(nullptr));
      note("inherited");
      request({"child"}, [] { runNow("scan", [] { note("own"); }); });
      exit(0);
    });
  } else if (Mode == "busy") {
    request({"busy"}, [] {
      for (int I = 0; I != 3; ++I)
        runNow("join", [] { burn(10000000); }), runNow("scan", [] {});
    });
  } else if (Mode == "many") {
    request({"many"}, [] {
      for (int I = 0; I != 5000; ++I)
        runNow("scan", [] {});
    });
  } else if (Mode == "large") {
    // The key is cut, and the payload leaves padding at the first megabyte.
    static char Text[1 << 20];
    memset(Text, 'x', sizeof Text - 1);
    note(Text);
    tasktrail::artifact("dump", Text);
  } else {
    registerAll(), spawnAll(), compileAll(), useHeader();
  }
}

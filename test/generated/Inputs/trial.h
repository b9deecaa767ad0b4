// What every generated program is built on.
//
// A case spawns from two jobs in turn, into two pools, and then a third job
// drains both. So a task that is lost, stale or overwritten shows as work in
// the wrong job. All that the program can observe goes on one line of output
// for each case, which must not depend on tasktrail.

#ifndef TASKTRAIL_TEST_TRIAL_H
#define TASKTRAIL_TEST_TRIAL_H

#include <functional>
#include <memory>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <type_traits>
#include <utility>

namespace trial {

/// A job, and a registry whose rows show which task made the call.
static void job(const char *, void (*Body)()) { Body(); }
static void note(const char *) {}

static void say(const char *Word) { printf(" %s", Word); }
static void say(const char *Word, long long N) { printf(" %s=%lld", Word, N); }

/// 0 or 1, and the name of that round's job.
static int Round;
static char Jobs[2][16];

/// The data pointer that each round gave with its C callback.
static void *Passed[2];

/// Holds back other threads, so that the output has one order.
static sem_t Gate;
static pthread_t MainThread;
template <class F> void release(F Join) {
  sem_post(&Gate);
  Join();
  sem_wait(&Gate);
}

/// Every callable calls this first.
static int ran() {
  if (!pthread_equal(pthread_self(), MainThread)) {
    sem_wait(&Gate);
    sem_post(&Gate);
  }
  note(Jobs[Round]);
  say("ran");
  return 7;
}

/// Reports each copy, move and destruction, and which object it was that ran.
struct Tracked {
  mutable int Runs = 0;
  Tracked() { say("new"); }
  Tracked(const Tracked &Other) noexcept : Runs(Other.Runs) { say("copy"); }
  Tracked(Tracked &&Other) noexcept : Runs(Other.Runs) {
    Other.Runs = -100;
    say("move");
  }
  Tracked &operator=(const Tracked &Other) {
    Runs = Other.Runs;
    say("copy=");
    return *this;
  }
  Tracked &operator=(Tracked &&Other) noexcept {
    Runs = std::exchange(Other.Runs, -100);
    say("move=");
    return *this;
  }
  ~Tracked() { say("end", Runs); }
  int run() const {
    ran();
    say("runs", ++Runs);
    return Runs;
  }
};

/// A hand-written, move-only holder of any callable.
class Box {
  struct Base {
    virtual ~Base() = default;
    virtual void run() = 0;
  };
  template <class F> struct Model final : Base {
    F Work;
    template <class G>
    explicit Model(G &&From) : Work(static_cast<G &&>(From)) {}
    void run() override { (void)Work(); }
  };
  std::unique_ptr<Base> Held;

public:
  Box() = default;
  template <class F, class = std::enable_if_t<
                         !std::is_same<std::decay_t<F>, Box>::value>>
  Box(F &&Work)
      : Held(static_cast<Base *>(
            new Model<std::decay_t<F>>(static_cast<F &&>(Work)))) {}
  explicit operator bool() const { return bool(Held); }
  void operator()() { Held->run(); }
};

/// The base of each case's pool. One that stores work elsewhere has its own
/// drain.
struct Boxed {
  Box Held;
  void drain() {
    if (Held)
      Held();
  }
};

/// Something that lasts until the end of the case.
struct Owned {
  void *Object;
  void (*Destroy)(void *);
  void (*Drain)(void *);
};
static Owned Pools[2], Lasting[4];
static int LastingCount;

template <class T> void destroy(void *Object) {
  delete static_cast<T *>(Object);
}
template <class T> void drain(void *Pool) { static_cast<T *>(Pool)->drain(); }

template <class T> T &newPool() {
  T *Pool = new T();
  Pools[Round] = {Pool, destroy<T>, drain<T>};
  return *Pool;
}

/// An object that both rounds share, and that outlives the pools.
template <class T> T &lasting(T (*Make)()) {
  for (int I = 0; I != LastingCount; ++I)
    if (Lasting[I].Destroy == destroy<T>)
      return *static_cast<T *>(Lasting[I].Object);
  T *Object = new T(Make());
  Lasting[LastingCount++] = {static_cast<void *>(Object), destroy<T>, nullptr};
  return *Object;
}
inline bool isLasting(const void *Object) {
  return LastingCount && Lasting[LastingCount - 1].Object == Object;
}

static void guarded(const char *Job, void (*Body)()) {
#if __cpp_exceptions
  try {
    job(Job, Body);
  } catch (...) {
    say("caught");
  }
#else
  job(Job, Body);
#endif
  say("|");
}

static void runCase(int Number, void (*Spawn)()) {
  printf("%d:", Number);
  for (Round = 0; Round != 2; ++Round) {
    snprintf(Jobs[Round], sizeof Jobs[Round], "%d%c", Number, "ab"[Round]);
    guarded(Jobs[Round], Spawn);
  }
  for (Round = 0; Round != 2; ++Round)
    guarded("drain", [] { Pools[Round].Drain(Pools[Round].Object); });
  for (Owned &Pool : Pools)
    Pool.Destroy(Pool.Object);
  while (LastingCount) {
    Owned &Last = Lasting[--LastingCount];
    Last.Destroy(Last.Object);
  }
  puts("");
}

/// Runs the cases whose numbers are the arguments.
inline int runCases(void (*const *Cases)(), char **Arguments) {
  MainThread = pthread_self();
  sem_init(&Gate, 0, 0);
  while (*++Arguments)
    runCase(atoi(*Arguments), Cases[atoi(*Arguments)]);
  return 0;
}

} // namespace trial

#endif

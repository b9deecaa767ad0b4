// A program whose log is truncated under it says so once and carries on, even
// on threads that block every signal, or while it is being sampled.
// RUN: %build -O1 %s -o %t
// RUN: for size in 0 5000; do for option in --detail={trace,count} --task-limit=999999; do \
// RUN:   %record $option %t truncate %t.log $size 2> %t.err || exit 1; \
// RUN:   grep -c 'log was truncated while' %t.err; \
// RUN: done; done | FileCheck %s
// CHECK-COUNT-6: {{^1$}}
//
// What is left of the log can be read, and shows the cut.
// RUN: %rows summary %t.log 'problems' | FileCheck %s --check-prefix=LEFT
// LEFT: truncated
//
// Any other SIGBUS still kills, or reaches the program's handler.
// RUN: for how in fault sent handled; do \
// RUN:   env TASKTRAIL_OPTIONS=dir=%t.log:start=now %t $how || echo $?; \
// RUN: done | FileCheck %s --check-prefix=OTHER
// OTHER-COUNT-2: 135
// OTHER-NEXT: 7

#include "Inputs/engine.h"
#include <csignal>
#include <filesystem>
#include <sys/mman.h>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

static void blockAll() {
  sigset_t All;
  sigfillset(&All);
  pthread_sigmask(SIG_BLOCK, &All, nullptr);
}

static void serve() {
  for (int I = 0; I != 5000; ++I)
    app::request("request",
                 [] { app::runNow("step", [] { app::note("key"); }); });
}

static void readPastEnd() {
  void *Page =
      mmap(nullptr, 1, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);
  (void)*static_cast<volatile char *>(Page);
}

int main(int, char **Arguments) {
  std::string How = Arguments[1];
  rlimit NoCore = {};
  setrlimit(RLIMIT_CORE, &NoCore);
  if (How == "handled")
    std::signal(SIGBUS, _exit);
  if (How != "truncate") {
    std::thread([] { blockAll(), serve(); }).join();
    How == "sent" ? void(kill(getpid(), SIGBUS)) : readPastEnd();
    return 0;
  }
  blockAll();
  std::jthread First(serve), Second(serve);
  serve();
  for (const auto &Log : std::filesystem::directory_iterator(Arguments[2]))
    if (Log.is_regular_file())
      resize_file(Log, std::atoi(Arguments[3]));
  std::jthread Late(serve);
  serve();
}

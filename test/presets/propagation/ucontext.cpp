// A ucontext fiber keeps its task, and the job open on its stack, whoever
// resumes it and on any thread. One that is never finished does no harm.
// RUN: %build %strict %s -o %t && %t && %record %t && %trails
// RUN: %build %strict -O2 %s -o %t && %record %t && %trails

#include "Inputs/engine.h"
#include <thread>
#include <ucontext.h>
using app::note;

static ucontext_t Caller, Fibers[2];
static char Stacks[2][1 << 17];

static void body(int Self) {
  note("started");
  app::request("inner", [&] {
    swapcontext(&Fibers[Self], &Caller);
    note("moved");
  });
  note("finishing");
}

static void make(int I) {
  getcontext(&Fibers[I]);
  Fibers[I].uc_stack = {Stacks[I], 0, sizeof Stacks[I]};
  Fibers[I].uc_link = &Caller;
  // CHECK-DAG: started: a > [[#@LINE+3]] | b > [[#@LINE+3]]
  // CHECK-DAG: moved: a > [[#@LINE+2]] > inner
  // CHECK-DAG: finishing: a > [[#@LINE+1]]
  makecontext(&Fibers[I], reinterpret_cast<void (*)()>(body), 1, I);
}

static void resume(const char *Job, int I) {
  app::request(Job, [&] { swapcontext(&Caller, &Fibers[I]), note(Job); });
}

int main() {
  app::request("a", [] { make(0); });
  app::request("b", [] { make(1); });
  // CHECK-DAG: starter: starter
  resume("starter", 0), resume("starter", 1);
  // CHECK-DAG: finisher: [[#@LINE+1]] > finisher
  std::thread(resume, "finisher", 0).join();
  // CHECK-DAG: end: no task
  note("end");
}

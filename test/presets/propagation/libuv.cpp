// Each callback of a libuv request is a task, and is given its own request.
// REQUIRES: libuv
// RUN: %build %strict %s -o %t -luv && %t && %record %t && %trails

#include "Inputs/engine.h"
#include <cassert>
#include <uv.h>

static uv_loop_t *const Loop = uv_default_loop();

static void noteOf(void *Name, const char *What) {
  app::note(static_cast<const char *>(Name) + std::string(What));
}
static void work(uv_work_t *Request) { noteOf(Request->data, " work"); }
static void after(uv_work_t *Request, int) { noteOf(Request->data, " after"); }

static void queue(uv_work_t &Request, const char *Job) {
  Request.data = const_cast<char *>(Job);
  // CHECK-DAG: a work: a > [[#@LINE+5]]
  // CHECK-DAG: a after: a > [[#@LINE+4]]
  // CHECK-DAG: b work: b > [[#@LINE+3]]
  // CHECK-DAG: b after: b > [[#@LINE+2]]
  // CHECK-DAG: reuse after: reuse > [[#@LINE+1]]
  app::request(Job, [&] { uv_queue_work(Loop, &Request, work, after); });
}

int main() {
  uv_work_t First, Second, Third;
  uv_timer_t Timer;
  uv_fs_t Stat;
  queue(First, "a"), queue(Second, "b");
  uv_timer_init(Loop, &Timer);
  app::request("q", [&] {
    // CHECK-DAG: no after: q > [[#@LINE+1]]
    uv_queue_work(Loop, &Third, [](auto *) { app::note("no after"); }, nullptr);
    // CHECK-DAG: timer: q > [[#@LINE+1]]
    uv_timer_start(&Timer, [](auto *) { app::note("timer"); }, 1, 0);
    // With no callback, the call is still synchronous.
    assert(uv_fs_stat(Loop, &Stat, "", nullptr) == UV_ENOENT);
    // CHECK-DAG: stat: q > [[#@LINE+1]]
    uv_fs_stat(Loop, &Stat, ".", [](auto *) { app::note("stat"); });
  });
  uv_run(Loop, UV_RUN_DEFAULT);
  queue(First, "reuse");
  return uv_run(Loop, UV_RUN_DEFAULT);
}

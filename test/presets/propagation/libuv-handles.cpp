// An async handle's callback is a task of whoever sent it. What cannot be
// followed is listed.
// REQUIRES: libuv
// RUN: %build %strict %s -o %t -luv && %t && %record %t && %trails
// RUN: tasktrail sites %t | FileCheck %s --check-prefix=SITES

// Sends from two jobs that end in one call are neither's, and that is said.
// RUN: %record %t merge && %rows registry %t.log 'key, job' | FileCheck %s --check-prefix=MERGED
// RUN: tasktrail summary %t.log 2>&1 | grep 'could not be told apart'
// RUN: %rows jobs %t.log 'state' | sort -u | FileCheck %s --check-prefix=DONE
// MERGED: merged None
// DONE:     done
// DONE-NOT: {{.}}

#include "Inputs/engine.h"
#include <uv.h>
using app::note;
using app::request;

static uv_loop_t *const Loop = uv_default_loop();
static uv_async_t Async;
static const char *Message;

static void deliver(const char *Text) {
  Message = Text;
  uv_run(Loop, UV_RUN_NOWAIT);
}

// CHECK-DAG: first: a > [[#@LINE+3]]
// CHECK-DAG: second: b > [[#@LINE+2]]
// SITES-DAG: uv_async_send {{.*}}:[[#@LINE+1]]
static void wake() { uv_async_send(&Async); }

int main(int Count, char **) {
  request("setup",
          [] { uv_async_init(Loop, &Async, [](auto *) { note(Message); }); });
  request("a", wake);
  if (Count > 1)
    return request("b", wake), deliver("merged"), 0;
  deliver("first");
  request("b", [] { wake(), wake(); });
  request("runner", [] { deliver("second"); });

  uv_idle_t Idle;
  uv_signal_t Signal;
  uv_idle_init(Loop, &Idle), uv_signal_init(Loop, &Signal);
  request("q", [&] {
    // CHECK-DAG: idle: q > [[#@LINE+1]]
    uv_idle_start(&Idle, [](auto *Self) { note("idle"), uv_idle_stop(Self); });
    // SITES-DAG: uv_signal_start {{.*}}:[[#@LINE+1]] {{.*}}standing callback
    uv_signal_start(&Signal, [](auto *, int) {}, SIGUSR1);
    // SITES-DAG: uv_close {{.*}}:[[#@LINE+2]]
    // CHECK-DAG: closed: q > [[#@LINE+1]]
    uv_close((uv_handle_t *)&Async, [](auto *) { note("closed"); });
    uv_close((uv_handle_t *)&Signal, nullptr);
  });
  return uv_run(Loop, UV_RUN_DEFAULT);
}

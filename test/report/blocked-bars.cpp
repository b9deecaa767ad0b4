// A job's bars show blocked time apart from the rest of its run time.
// REQUIRES: chromium
// RUN: %build %s -o %t && %record %t
// RUN: rm -rf %t.out && tasktrail report %t.log -o %t.out
// RUN: widest='eval=[...main.querySelectorAll(".bar[title^=run]")].map(bar => \
// RUN:   [...bar.children].sort((a, b) => b.offsetWidth - a.offsetWidth)[0].style.background).join()'
// RUN: %browse %t.out "$widest" '#jobs' "$widest" click=asleep "$widest" | FileCheck %s
// CHECK-COUNT-3: {{^}}var(--blocked){{$}}

#include "Inputs/engine.h"
#include <future>
#include <tasktrail/tasktrail.h>

int main() {
  app::request("asleep", [] {
    {
      tasktrail::CompileScope Compile("expr", "short");
    }
    std::promise<void> Never;
    Never.get_future().wait_for(std::chrono::milliseconds(500));
  });
}

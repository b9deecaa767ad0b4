// Names and payloads never become markup, script or paths.
// REQUIRES: chromium
// RUN: %build %s -o %t && %record %t
// RUN: rm -rf %t.out && tasktrail report %t.log -o %t.out/in/report
// RUN: not grep -e '<b id' -e '<!--<' %t.out/in/report/index.html
// RUN: %browse %t.out/in/report text '#jobs/t1' text '#registry' text \
// RUN:   '#compiles' '#timeline' '#stages' '#stacks' '#events' '#artifacts' \
// RUN:   text | FileCheck %s
// CHECK-COUNT-4: </script><!--<script><b id="x">'&amp;
// CHECK: ../../up.html

// RUN: cd %t.out && find . -type f | sort | FileCheck %s --check-prefix=FILES
// FILES:      ./in/report/files/jobs/1-______up_html.txt
// FILES-NEXT: ./in/report/index.html
// FILES-NOT:  {{.}}
// RUN: printf '<p>\0\377\n' | cmp - in/report/files/jobs/1-*

#include "Inputs/engine.h"
#include <tasktrail/tasktrail.h>

int main() {
  const char *Text = "</script><!--<script><b id=\"x\">'&amp;\xff";
  app::request(Text, [&] {
    app::addFunction(Text);
    app::addFunction(Text);
    app::runNow(Text, [&] { app::compile(Text, 10); });
    tasktrail::event(Text, Text);
    tasktrail::artifact("../../up.html", std::string("<p>\0\xff\n", 6));
  });
}

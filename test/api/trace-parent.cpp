// A job joins the trace of a well-formed header, and passes that trace on.
// RUN: %build %s -o %t && %record %t | FileCheck %s --check-prefixes=SENT,LOG
// RUN: %rows jobs %t.log 'trace_id and (name, trace_id)' \
// RUN:   | FileCheck %s --implicit-check-not=bad
// CHECK:      good 0123456789abcdef00000000000000ff
// CHECK-NEXT: inner 0123456789abcdef00000000000000ff
// CHECK-NEXT: later 0123456789abcdef00000000000000ff

// Without a log there are no spans, so the caller's is passed on.
// RUN: %t | FileCheck %s --check-prefixes=SENT,NONE

// SENT: good 00-0123456789abcdef00000000000000ff-
// LOG-NOT:   00000000000000a1
// NONE-SAME: 00000000000000a1
// SENT-SAME: -00{{$}}
// SENT: later 00-0123456789abcdef00000000000000ff-{{.*}}-03{{$}}
// LOG-COUNT-11:  bad 00-{{[0-9a-f]{32}-[0-9a-f]{16}-01$}}
// NONE-COUNT-11: bad {{$}}

#include "Inputs/check.h"
#include <tasktrail/tasktrail.h>

static void serve(const char *Name, const std::string &Header) {
  tasktrail::Job Request(Name, {.TraceParent = Header});
  printf("%s %s\n", Name, tasktrail::traceParent().c_str());
  if (Name[0] == 'g')
    tasktrail::Job Inner("inner");
}

int main() {
  tasktrail::enable();
  std::string Trace = "-0123456789abcdef00000000000000ff";
  std::string Span = "-00000000000000a1";
  serve("good", "00" + Trace + Span + "-00");
  serve("later", "01" + Trace + Span + "-ff-more-fields");
  for (const std::string &Header :
       {std::string(), "00" + Trace + Span, "00" + Trace + Span + "-0",
        "00" + Trace + Span + "-01-", "01" + Trace + Span + "-012",
        "ff" + Trace + Span + "-01", "00" + Trace + Span + "_01",
        "00" + Trace + "-00000000000000A1-01", "00" + Trace + Span + "-0g",
        "00" + Trace + "-0000000000000000-01",
        "00-" + std::string(32, '0') + Span + "-01"})
    serve("bad", Header);
  EXPECT(tasktrail::traceParent().empty());
}

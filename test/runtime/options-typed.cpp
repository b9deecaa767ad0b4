// Options as people type them give the values that the plain forms do.
// RUN: %plain -I%root/include %s -o %t && %t

#include <cassert>
#include <cstdio>
#include <cstring>
#include <internal/options.h>

using namespace tasktrail;

static Options parsed(const char *Text) {
  static char Copy[200];
  std::fprintf(stderr, "%s\n", std::strcpy(Copy, Text));
  Options Result = Options::defaults();
  OptionError Error;
  assert(Result.parse(Copy, Error));
  return Result;
}

static bool selects(const char *Text, uint64_t Ms) {
  return selection::selectsNumber(parsed(Text).Seconds,
                                  selection::ListKind::Seconds, Ms * 1000000);
}

int main() {
  for (const char *Text :
       {"dir=logs detail=count", "dir=logs,detail=count",
        "# Why: none.\ndir=logs  # Here.\ndetail=count",
        "dir=logs; detail=count;", "dir=logs\r\ndetail=count\r\n",
        " dir = logs : detail = count ", "detail=Count:dir=logs\r",
        "--dir=logs --DETAIL=COUNT", "\"dir=logs:detail=count\"",
        "dir='logs', detail=\"count\"", "\ufeffdir=logs\u00a0detail=count"}) {
    Options Read = parsed(Text);
    assert(Read.Dir == "logs" && Read.Detail == DetailLevel::Count);
  }
  assert(parsed("dir=my logs, old").Dir == "my logs, old");
  assert(parsed("dir=' a detail=count '").Dir == " a detail=count ");
  assert(parsed("dir= detail=count").Dir.empty());
  assert(parsed("jobs=q1,id=5,task-limit=2").Jobs == "q1,id=5");
  assert(parsed("stages=scan,start").Stages == "scan,start");
  assert(parsed("dir=logs dry_run").DryRun && parsed("dry_run=True").DryRun);
  assert(!parsed("dry_run=OFF").DryRun);
  assert(parsed("max_size=64mb").MaxSize == 64 << 20);
  assert(parsed("max_size=1.5 GiB").MaxSize == 3 << 29);
  assert(selects("seconds=0s-2s", 2000) && !selects("seconds=0s-2s", 2001));
  assert(selects("seconds=100-500ms", 100) &&
         !selects("seconds=100-500ms", 99));
  assert(selects("seconds=.5-1m", 60000));
}

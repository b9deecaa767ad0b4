// The program that wrote version-1.ttlog. That log must never be regenerated:
// it holds every later reader to the format as it was released.

#include "Inputs/pool.h"
#include <tasktrail/tasktrail.h>

REGISTER_UDF(substr);
REGISTER_UDF(upper);

static void query(app::Pool &Workers, const char *Name, int Scans) {
  app::request(Name, [&] {
    tasktrail::event("cache_miss", R"({"n":3})");
    for (int I = 0; I != Scans; ++I)
      Workers.submit("scan", [] { tasktrail::count("rows", 10); });
    Workers.submit("join", [Scans] {
      app::compile("a+b", 1000L * Scans);
      app::runNow("probe", [] { app::note("probing"); });
      tasktrail::artifact("plan", "scan\n\tjoin");
    });
  });
}

int main() {
  app::addFunction("upper");
  app::addFunction("old");
  app::dropFunction("old");
  app::compile("start-up", 500);
  app::Pool Workers(2);
  query(Workers, "q1", 2);
  query(Workers, "q2", 9);
}

// A run with something for each section of a report.

#include "Inputs/pool.h"
#include <tasktrail/tasktrail.h>

REGISTER_UDF(upper);
REGISTER_UDF(lower);

void addExtras() { app::addFunction("upper"); }

void hashRows() { app::burn(15000); }

int main() {
  addExtras();
  app::Pool Pool(2);
  app::request("small", [] { app::compile("filter", 1000); });
  app::request("large", [&] {
    tasktrail::artifact("plan", "scan, then join");
    for (int I = 0; I != 3; ++I)
      Pool.submit("scan", [I] {
        app::compile("filter" + std::to_string(I), 20000);
        app::runNow("join", [] { hashRows(); });
      });
  });
  Pool.post([] { app::compile("stray", 1000); });
}

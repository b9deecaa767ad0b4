// Two jobs, each with a stage that has a function of its own.

#include "Inputs/pool.h"

void hashRows() { app::burn(40000); }
void sortRows() { app::burn(40000); }

int main() {
  app::Pool Pool(2);
  app::request("first", [&] {
    Pool.submit("join", [] { app::runNow("join", [] { hashRows(); }); });
  });
  app::request("second", [&] { Pool.submit("sort;by", [] { sortRows(); }); });
}

// tasks COUNT: that many tasks inside one job, and then one of a new stage.

#include "Inputs/engine.h"
#include <cstdio>

int main(int, char **Arguments) {
  app::request("query", [&] {
    for (long I = std::atol(Arguments[1]); I--;)
      app::runNow("scan", [] {});
    app::runNow("last", [] {});
  });
  std::puts("finished");
}

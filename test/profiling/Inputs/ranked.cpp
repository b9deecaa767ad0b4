// Rank N runs N + 1 tasks.

#include "Inputs/engine.h"
#include <tasktrail/options.h>

int main() {
  for (int I = 0; I <= tasktrail::launcherRank(); ++I)
    app::runNow("solve", [] {});
}

// Rank N runs N + 1 tasks.

#include "Inputs/engine.h"
#include <internal/options.h>

int main() {
  for (int I = 0; I <= tasktrail::launcherRank(); ++I)
    app::runNow("solve", [] {});
}

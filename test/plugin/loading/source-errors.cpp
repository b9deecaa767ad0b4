// A file with errors gets Clang's usual diagnostics, and nothing more.
// RUN: not %plain -c %s -o %t.o 2> %t.plain
// RUN: not %compile %s -o %t.o 2>&1 | diff %t.plain -
// RUN: FileCheck %s < %t.plain
// CHECK: 5 errors generated
#include "Inputs/pool.h"

REGISTER_UDF(before);
void spawnsWell() {
  app::runNow("stage", [] {});
}
void broken(app::Pool &P) {
  P.submit("stage", Undeclared);
  app::runNow("stage", [] { return missing(); });
  app::addFunction(1, 2);
  app::request("q", 3);
}
struct Unfinished {
  std::thread Member{[] {}};
}

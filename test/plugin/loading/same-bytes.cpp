// A file that no rule matches compiles to the same bytes.
// RUN: %plain -c -O2 -g %s -o %t.plain.o && %compile -O2 -g %s -o %t.o && cmp %t.plain.o %t.o
// RUN: %plain -c -O0 -std=c++14 %s -o %t.plain.o && %compile -O0 -std=c++14 %s -o %t.o && cmp %t.plain.o %t.o
#include "Inputs/engine.h"
#include <functional>
#include <map>
#include <thread>

int lookUp(std::map<std::string, std::function<int()>> &Table, std::thread &Unused) {
  std::thread Moved = std::move(Unused);
  return Table.emplace("key", [] { return __COUNTER__; }).first->second();
}

// Reading a key neither copies nor moves it, in C++14 as in later versions.
// RUN: %build %strict %s -o %t && %record %t && tasktrail registry %t.log | FileCheck %s
// RUN: %build %strict -std=c++14 %s -o %t && %record %t && tasktrail registry %t.log | FileCheck %s
#include "Inputs/check.h"

int Copies, Moves;
struct Counted {
  Counted() = default;
  Counted(const Counted &) { ++Copies; }
  Counted(Counted &&) { ++Moves; }
  ~Counted() {}
  const char *data() const { return "counted"; }
  unsigned size() const { return 7; }
};
struct Pinned {
  Pinned() {}
  Pinned(Pinned &&) = delete;
  const char *data() const { return "pinned"; }
  unsigned size() const { return 6; }
};
void addKey(Counted Key) { (void)Key; }
void addKey(Pinned Key, int) { (void)Key; }

int main() {
  addKey(Counted()); // CHECK: k counted
  EXPECT(Copies == 0 && Moves == 0);
  Counted Named;
  addKey(Named); // CHECK-NEXT: k counted
  EXPECT(Copies == 1 && Moves == 0);
  addKey({}, 1); // CHECK-NEXT: k pinned
}

// What Clang computes at compile time, it still does, within the same limits.
// RUN: %build %strict %s -o %t && %record %t && tasktrail registry %t.log | FileCheck %s
#include "Inputs/check.h"

struct Entry {
  const char *Key;
  long Extra;
  constexpr Entry(const char *Key, long Extra = 0) : Key(Key), Extra(Extra) {}
};
constexpr Entry make(long Extra) { return Entry("made", Extra); }

// These are set before any code runs, the last two though no standard says so.
extern Entry Forced, Plain, Made, Folded, FoldedInCall;
int Anchor;
bool Early = Forced.Key && Plain.Key && Made.Key && Folded.Key && FoldedInCall.Key;
constinit Entry Forced("forced");
Entry Plain("plain");
Entry Made = make(0);
Entry Folded("folded", (long)&Anchor);
Entry FoldedInCall = make((long)&Anchor);

struct Allocated {
  char *Text;
  constexpr explicit Allocated(char C) : Text(new char[1]{C}) {}
  Allocated(Allocated &&) = delete;
  constexpr ~Allocated() { delete[] Text; }
  const char *data() const { return Text; }
  unsigned size() const { return 1; }
};
constexpr int addKey(Allocated Key) { return *Key.Text; }
constexpr int addKey(const char *Key) { return *Key == 'a'; }
constexpr int either(char C) { return addKey(Allocated(C)); }
static_assert(either('c') == 'c');

// This takes most of the steps that Clang allows.
constexpr int many() {
  int Sum = 0;
  for (int I = 0; I != 250000; ++I)
    Sum += addKey("a");
  return Sum;
}
static_assert(many() == 250000);

int main(int Count, char **) {
  EXPECT(Early);
  // CHECK: REGISTRY
  // CHECK-NEXT: k r
  // CHECK-NOT: {{^}}k
  EXPECT(either('q' + Count) == 'r');
}

// Adds are seen in every kind of initializer, as often as it runs.
// RUN: %build %strict %s -o %t && %record %t && tasktrail registry %t.log | FileCheck %s
#include <string>

struct Entry {
  Entry(const char * = "default") {}
  Entry(const std::string &, int) {}
};
int addKey([[maybe_unused]] const std::string &Key) { return 1; }
const std::string Shared = "shared";

// Clang instantiates what is used in a namespace before it hands that over.
namespace open {
struct Aggregate {
  Entry First, Second = Entry("second"), Third{"third", 1};
};
template <class> struct Member {
  int Value = addKey(Shared);
};
template <class> auto Variable = addKey("variable");
int use() {
  [[maybe_unused]] Aggregate Designated{.First = "first"};
  return Member<int>().Value + Member<char>().Value + Variable<int> + Variable<char>;
}
} // namespace open
int withDefault(int Value = addKey("argument")) { return Value; }

// CHECK-COUNT-2: {{^}}k variable
int main() {
  // CHECK-NEXT: k first
  // CHECK-NEXT: k second
  // CHECK-NEXT: k third
  // CHECK-NEXT: k shared
  // CHECK-NEXT: k shared
  open::use();
  // CHECK-NEXT: k given
  // CHECK-NEXT: k default
  // CHECK-NEXT: k default
  [[maybe_unused]] Entry Filled[3] = {"given"};
  // CHECK-NEXT: k argument
  withDefault();
  // CHECK-NEXT: k packed
  struct [[gnu::packed]] {
    char Tag;
    const char *Key;
    int Bits : 3;
  } Packed{0, "packed", 2};
  Entry FromPacked(Packed.Key, Packed.Bits);
  // CHECK-NOT: {{^}}k
}

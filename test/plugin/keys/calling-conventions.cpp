// A key is read however it is passed, and the callee still gets its arguments.
// RUN: %build %strict -O0 %s -o %t && %record %t && tasktrail registry %t.log | FileCheck %s
// RUN: %build %strict -O2 %s -o %t && %record %t && tasktrail registry %t.log | FileCheck %s
#include "Inputs/check.h"
#include <cstdarg>
#include <string>
#include <string_view>

struct Wide {
  long Words[6];
};
enum class Level : unsigned char { High = 200 };
int Destroyed;
struct [[clang::trivial_abi]] InRegisters {
  const char *Text;
  ~InRegisters() { ++Destroyed; }
  const char *data() const { return Text; }
  size_t size() const { return 3; }
};
struct ByAddress {
  char Text[2];
  explicit ByAddress(char C) : Text{C, C} {}
  ByAddress(const ByAddress &) = delete;
  const char *data() const { return Text; }
  size_t size() const { return 2; }
};

#define OPAQUE [[gnu::noinline, gnu::weak]]
OPAQUE size_t addKey(std::string Key, int) { return Key.size(); }
// The result's address takes a register, which pushes the view to the stack.
OPAQUE Wide addKey(long, long, long, long, std::string_view Key) { return {{long(Key.size())}}; }
OPAQUE long addKey(Wide W, std::string_view Key) { return W.Words[5] + Key.size(); }
OPAQUE void addKey([[maybe_unused]] int Key) {}
OPAQUE void addKey([[maybe_unused]] unsigned long Key) {}
OPAQUE void addKey([[maybe_unused]] Level Key) {}
OPAQUE void addKey([[maybe_unused]] InRegisters Key, char) {}
OPAQUE char addKey(ByAddress Key, float) { return Key.Text[1]; }
OPAQUE double addKey(char, const char *Key, ...) {
  va_list Rest;
  va_start(Rest, Key);
  double First = va_arg(Rest, double);
  va_end(Rest);
  return First;
}
size_t addKey(const char *const Key __attribute__((pass_object_size(0))), bool, bool) {
  return __builtin_object_size(Key, 0);
}

int main() {
  EXPECT(addKey(std::string(20, 'x'), 1) == 20);          // CHECK: k {{x{20} }}
  EXPECT(addKey(1, 2, 3, 4, "stack").Words[0] == 5);      // CHECK-NEXT: k stack
  EXPECT(addKey(Wide{{1, 2, 3, 4, 5, 6}}, "copy") == 10); // CHECK-NEXT: k copy
  addKey(-7);                                             // CHECK-NEXT: k -7
  addKey(~0UL);                                           // CHECK-NEXT: k 18446744073709551615
  addKey(Level::High);                                    // CHECK-NEXT: k High
  addKey(InRegisters{"abi"}, 'c');                        // CHECK-NEXT: k abi
  EXPECT(Destroyed == 1);
  EXPECT(addKey(ByAddress('i'), 1.0F) == 'i'); // CHECK-NEXT: k ii
  EXPECT(addKey('c', "variadic", 2.5) == 2.5); // CHECK-NEXT: k variadic
  char Buffer[12] = "sized";
  EXPECT(addKey(Buffer, true, true) == 12); // CHECK-NEXT: k sized
}

// Each way to give a std::regex a pattern is one compile. A copy is none.
// RUN: %build %s -o %t
// RUN: %record --labels=full %t && %figures %t.log | FileCheck %s
// RUN: %record %t && not grep -r secret %t.log
#include <regex>

int main() {
  const char *Text = "secret+tail";
  // CHECK: regex secret+tail regex.cpp:[[@LINE+1]]{{$}}
  std::regex Whole(Text, std::regex::icase);
  // CHECK-NEXT: regex secret+ regex.cpp:[[@LINE+1]]{{$}}
  std::regex Sized(Text, 7);
  // CHECK-NEXT: regex secret+ regex.cpp:[[@LINE+1]] again
  std::regex FromString(std::string("secret+"));
  // CHECK-NEXT: regex - regex.cpp:[[@LINE+1]]
  std::regex Range(Text, Text + 3);
  // CHECK-NEXT: regex - regex.cpp:[[@LINE+1]]
  std::regex List({'a', '+'});
  std::regex Empty, Copy(Whole), Moved(std::move(Sized));
  Empty = Whole;
  Empty.assign(Whole);
  // CHECK-NEXT: regex b+ regex.cpp:[[@LINE+1]]
  Empty = "b+";
  // CHECK-NEXT: regex c+ regex.cpp:[[@LINE+1]]
  Empty.assign(std::string("c+"));
  try {
    // CHECK-NEXT: regex ( regex.cpp:[[@LINE+1]]
    std::regex Broken("(");
  } catch (const std::regex_error &) {
    // CHECK-NEXT: end
    return 0;
  }
  return 1;
}

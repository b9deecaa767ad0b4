// Constructing or assigning a boost::regex is a compile, and copying one is not.
// REQUIRES: boost-regex
// RUN: %build %s -lboost_regex -o %t
// RUN: %record --labels=full %t && %figures %t.log | FileCheck %s
// RUN: %record %t && not grep -r secret %t.log
#include <boost/regex.hpp>

int main() {
  std::string Text = "b+";
  // CHECK: boost-regex secret+ boost-regex.cpp:[[@LINE+1]]{{$}}
  boost::regex Pattern("secret+");
  boost::regex Copy = Pattern;
  Copy = Pattern, Copy.assign(Pattern);
  // CHECK-NEXT: boost-regex b+ boost-regex.cpp:[[@LINE+1]]{{$}}
  boost::regex FromString(Text);
  // CHECK-NEXT: boost-regex b+ boost-regex.cpp:[[@LINE+1]] again
  Pattern.assign(Text);
  // CHECK-NEXT: boost-regex b+ boost-regex.cpp:[[@LINE+1]] again
  Pattern = Text;
  // CHECK-NEXT: boost-regex c* boost-regex.cpp:[[@LINE+1]]{{$}}
  Pattern = "c*";
  // CHECK-NEXT: boost-regex d? boost-regex.cpp:[[@LINE+1]]{{$}}
  Pattern.assign("d?(", 2, boost::regex::perl);
  // CHECK-NEXT: boost-regex - boost-regex.cpp:[[@LINE+1]]{{$}}
  Pattern.assign(Text.begin(), Text.end());
  // CHECK-NEXT: boost-regex - boost-regex.cpp:[[@LINE+2]]{{$}}
  // CHECK-NEXT: end
  return !boost::regex_match("b", boost::regex(Text.data(), Text.data() + 1));
}

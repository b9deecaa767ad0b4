// Making an RE2 is a compile, even where the source only passes its pattern.
// REQUIRES: re2
// RUN: %build %s -lre2 -o %t
// RUN: %record --labels=full %t && %figures %t.log | FileCheck %s
// RUN: %record %t && not grep -r secret %t.log
#include <re2/filtered_re2.h>
#include <re2/re2.h>
#include <re2/set.h>

int main() {
  // CHECK: re2 secret+ re2.cpp:[[@LINE+1]]{{$}}
  RE2 Kept("secret+");
  RE2::FullMatch("secret", Kept);
  // CHECK-NEXT: re2 secret+ re2.cpp:[[@LINE+1]] again
  RE2::FullMatch("secret", "secret+");
  // CHECK-NEXT: re2 b*
  auto Owned = std::make_unique<RE2>(std::string("b*"), RE2::Quiet);
  int Id;
  // CHECK-NEXT: re2 c+ re2.cpp:[[@LINE+1]]
  re2::FilteredRE2().Add("c+", RE2::Quiet, &Id);
  RE2::Set Several(RE2::Quiet, RE2::UNANCHORED);
  Several.Add("d+", nullptr);
  // CHECK-NEXT: re2 - re2.cpp:[[@LINE+2]]
  // CHECK-NEXT: end
  return !Several.Compile();
}

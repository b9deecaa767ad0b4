// Catch2's test cases are found by name. Those without one are left out.
// REQUIRES: catch2
// RUN: %build %strict %s -o %t -lCatch2WithMain
// RUN: %record %t | grep 'All tests passed' && %keys
// RUN: tasktrail missing 'adds up' %t

#include <catch2/catch.hpp>

// CHECK: catch2 adds up catch2.cpp:[[@LINE+1]] active
TEST_CASE("adds up", "[math]") { REQUIRE(1 + 1 == 2); }
TEST_CASE() {}

struct Fixture {};
// CHECK-NEXT: catch2 with a fixture catch2.cpp:[[@LINE+1]] active
TEST_CASE_METHOD(Fixture, "with a fixture") {}

// CHECK-NEXT: catch2 Scenario: a story catch2.cpp:[[@LINE+1]] active
SCENARIO("a story") {}

// CHECK-NEXT: catch2 typed - int catch2.cpp:[[@LINE+2]] active
// CHECK-NEXT: catch2 typed - char catch2.cpp:[[@LINE+1]] active
TEMPLATE_TEST_CASE("typed", "", int, char) {}
// CHECK-NOT: {{.}}

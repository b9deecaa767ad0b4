// Each kind of GoogleTest test is found at its own line, and still runs.
// REQUIRES: googletest
// RUN: %build %strict %s -o %t -lgtest_main -lgtest
// RUN: %record %t | grep 'PASSED.* 9 tests' && %keys
// RUN: tasktrail duplicates %t.log

// Every name that GoogleTest prints leads to one site.
// RUN: %t | sed -n 's/^. RUN *. //p' > %t.names && count 9 < %t.names
// RUN: while read name; do tasktrail where $name %t.log | count 1 || exit 1; done < %t.names
// RUN: tasktrail missing 'Small/Valued.Works/1, where GetParam() = 2' %t | grep Valued.Works

#include <gtest/gtest.h>

// CHECK: googletest Plain.Works googletest.cpp:[[@LINE+1]] active
TEST(Plain, Works) {}

struct Fixture : testing::Test {};
// CHECK-NEXT: googletest Fixture.Works googletest.cpp:[[@LINE+1]] active
TEST_F(Fixture, Works) {}

struct Valued : testing::TestWithParam<int> {};
// CHECK-NEXT: googletest Valued.Works googletest.cpp:[[@LINE+1]] active
TEST_P(Valued, Works) {}
INSTANTIATE_TEST_SUITE_P(Small, Valued, testing::Values(1, 2));

using Types = testing::Types<int, char>;
template <class> struct Typed : testing::Test {};
TYPED_TEST_SUITE(Typed, Types, );
// CHECK-NEXT: googletest Typed/0.Works googletest.cpp:[[@LINE+2]] active
// CHECK-NEXT: googletest Typed/1.Works googletest.cpp:[[@LINE+1]] active
TYPED_TEST(Typed, Works) {}

template <class> struct Pattern : testing::Test {};
TYPED_TEST_SUITE_P(Pattern);
TYPED_TEST_P(Pattern, Works) {}
REGISTER_TYPED_TEST_SUITE_P(Pattern, Works);
// CHECK-NEXT: googletest My/Pattern/0.Works googletest.cpp:[[@LINE+2]] active
// CHECK-NEXT: googletest My/Pattern/1.Works googletest.cpp:[[@LINE+1]] active
INSTANTIATE_TYPED_TEST_SUITE_P(My, Pattern, Types, );

struct Dynamic : Fixture {
  void TestBody() override {}
};
static Fixture *make() { return new Dynamic; }
// CHECK-NEXT: googletest Fixture.Made googletest.cpp:[[@LINE+1]] active
auto *Made = testing::RegisterTest("Fixture", "Made", "", "", "", 0, make);
// CHECK-NOT: {{.}}

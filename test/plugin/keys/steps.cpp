// A value follows fields, methods, pointers and template arguments, private or not.
// RUN: %build %strict %s -o %t && %record %t
// RUN: tasktrail registry %t.log --format=jsonl | FileCheck %s
// RUN: tasktrail sites %t | FileCheck %s --check-prefix=SITES
#include "Inputs/check.h"
#include <memory>
#include <string>

struct Named {
  long Before[4];
  std::string Id;
};
struct Numbered {
  int Before;
  short Id;
};
struct Full {
  char Id[4];
  char After[4];
};
void addField([[maybe_unused]] const Named &Query) {}
void addField([[maybe_unused]] Numbered Query) {}
void addField([[maybe_unused]] Full Query) {}

class Plugin {
  virtual std::string name() const { return "plain"; }

public:
  virtual ~Plugin() = default;
};
class Throwing : public Plugin {
  std::string name() const override { throw 1; }
};
void addPlugin(const Plugin *) noexcept {}
void addPlugin(std::unique_ptr<Plugin>) {}

template <class> void addType() {}
struct Sum {
  static constexpr const char *Name = "sum";
};
template <class> struct Constant {
  static constexpr char Name[] = "constant";
};
int Initialized;
template <class> struct Lazy {
  static inline std::string Name = (++Initialized, "lazy");
};

class Suite {
  [[maybe_unused]] std::string Name = "Suite";

public:
  void add([[maybe_unused]] const char *Test) const {}
};

int main() {
  addField(Named{{}, "q1"});                   // CHECK: "key":"q1"
  addField(Numbered{1, 17});                   // CHECK-NEXT: "key":"17"
  addField(Full{{'f', 'u', 'l', 'l'}, "not"}); // CHECK-NEXT: "key":"full"
  addPlugin(std::make_unique<Plugin>());       // CHECK-NEXT: "key":"plain"
  addPlugin(static_cast<Plugin *>(nullptr));   // CHECK-NEXT: "key":null
  Throwing Thrower;
  addPlugin(&Thrower);      // CHECK-NEXT: "key":null
  addType<Sum>();           // CHECK-NEXT: "key":"sum"
  addType<Constant<int>>(); // CHECK-NEXT: "key":"constant"
  // SITES: steps.cpp:[[@LINE+1]] {{.*}} would add its initializer to the program
  addType<Lazy<int>>();
  EXPECT(!Initialized);
  Suite().add("Test"); // CHECK-NEXT: "key":"Suite.fixed.Test"
}

// Each way of reaching a matched function counts once, at its own line.
// RUN: %build %strict -O2 %s -o %t && %record %t && tasktrail registry %t.log | FileCheck %s
// RUN: %build %strict -O0 %s -o %t && %record %t && tasktrail registry %t.log | FileCheck %s
#include <memory>

struct Registry {
  virtual void add(const char *) = 0;
};
struct Padding {
  virtual void pad() {}
};
struct Derived : Padding, Registry {
  void add(const char *) override {}
};
struct Final final : Derived {
  void add(const char *Key) override { Derived::add(Key); }
};
struct Entry {
  Entry(const char *) {}
};
struct Top {
  int Shared = 1;
};
struct Diamond : virtual Top {
  Diamond(const char *) {}
};

// CHECK: k base {{.*}}:[[@LINE+2]] in Bottom::Bottom
struct Bottom : Diamond {
  Bottom() : Diamond("base") {}
};
// CHECK-NEXT: k inherited {{.*}}:[[@LINE+2]]
struct Heir : Entry {
  using Entry::Entry;
};

int main() {
  Bottom B;
  Heir H("inherited");
  Derived Object;
  Registry *volatile Unknown = &Object;
  Unknown->add("virtual");               // CHECK-NEXT: k virtual {{.*}}:[[@LINE]] in main
  Final().add("final");                  // CHECK-NEXT: k final {{.*}}:[[@LINE]] in main
  delete new Entry("heap");              // CHECK-NEXT: k heap {{.*}}:[[@LINE]] in main
  Diamond D("complete");                 // CHECK-NEXT: k complete {{.*}}:[[@LINE]] in main
  (void)std::make_shared<Entry>("made"); // CHECK-NEXT: k made {{.*}}:[[@LINE]] in main
  // CHECK-NOT: {{^}}k
}

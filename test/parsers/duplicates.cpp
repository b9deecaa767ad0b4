// Each policy decides which add stays active, and which pair is a duplicate.
// RUN: %build -fplugin-arg-tasktrail-rules=%S/Inputs/policies.yaml %s -o %t
// RUN: %record --callers=0 -- %t
// RUN: tasktrail duplicates %t.log > %t.out; test $? = 1
// RUN: FileCheck %s < %t.out
// RUN: tasktrail duplicates %t.log --registry allowed | grep -x 'no duplicates'
// RUN: tasktrail registry %t.log --format=csv | cut -d, -f1,3 | xargs \
// RUN:   | FileCheck %s --check-prefix=STATE

void first(const char *) {}
void dropFirst(const char *) {}
void last(const char *) {}
void both(const char *) {}
void dropBoth(const char *) {}
void allowed(const char *) {}

int main() {
  // CHECK: first a {{.*}}:[[@LINE+2]] in {{.*}}:[[@LINE+3]] in {{.*}} first
  // STATE: first,removed first,shadowed first,active
  first("a");
  first("a");
  dropFirst("a");
  first("a");
  // CHECK-NEXT: last a {{.*}}:[[@LINE+3]] in {{.*}}:[[@LINE+4]] in {{.*}} second
  // CHECK-NEXT: last a {{.*}}:[[@LINE+3]] in {{.*}}:[[@LINE+4]] in {{.*}} second
  // STATE-SAME: last,shadowed last,shadowed last,active
  last("a");
  last("a");
  last("a");
  // CHECK-NEXT: both a {{.*}} both
  // STATE-SAME: both,removed both,removed allowed,active allowed,active
  both("a"), both("a"), dropBoth("a");
  // CHECK-NOT: allowed
  allowed("a"), allowed("a");
}

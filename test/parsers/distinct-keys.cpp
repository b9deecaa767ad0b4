// These are not duplicates: null keys, long keys that differ past the cut, and
// one key in two objects, even where the second takes the first's address.
// RUN: %build -fplugin-arg-tasktrail-rules=%S/Inputs/policies.yaml %s -o %t
// RUN: %record -- %t
// RUN: not tasktrail duplicates %t.log --format=csv | count 2
// RUN: not tasktrail duplicates %t.log | FileCheck %s
// RUN: tasktrail registry %t.log --registry table --format=jsonl \
// RUN:   | grep -o '"instance":[0-9]*' | sort -u | count 2

#include <string>

void both(const char *) {}
struct Table {
  Table() {}
  ~Table() {}
  void add(const char *) {}
};

int main() {
  both(nullptr), both(nullptr);
  // CHECK:      REGISTRY
  // CHECK-NEXT: both {{x+}}... (cut)
  for (char Last : {'a', 'b', 'a'})
    both((std::string(5000, 'x') + Last).c_str());

  for (int I = 0; I != 2; ++I)
    Table().add("a");
}

// A record's length takes one, two or four bytes. Records on both sides of each
// step read back whole.
// RUN: %build %s -o %t && %record -- %t
// RUN: %rows events %t.log --strict \
// RUN:   '[len(row.data) for row in rows] == [*range(1, 300), 20000, 3000000]' | FileCheck %s
// CHECK: True

#include <string>
#include <tasktrail/tasktrail.h>

int main() {
  for (size_t Size = 1; Size != 300; ++Size)
    tasktrail::event("e", std::string(Size, 'x'));
  for (size_t Size : {20000, 3000000})
    tasktrail::event("e", std::string(Size, 'x'));
}

// A musttail call of an add stays a tail call.
// RUN: %build %strict -O0 %s -o %t && %t
// RUN: %record %t few && tasktrail summary %t.log | FileCheck %s
// CHECK: registrations 1
int addKey(const char *Key, long Left) {
  if (!Left)
    return *Key;
  [[clang::musttail]] return addKey(Key, Left - 1);
}
int main(int Count, char **) { return addKey("", Count > 1 ? 2 : 20000000); }

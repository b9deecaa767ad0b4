// `diff` lists the keys that were added, removed or moved, and exits 1 if any.
// RUN: %build %s -o %t && rm -rf %t.old && tasktrail run -o %t.old -- %t
// RUN: %record -- %t new
// RUN: tasktrail diff %t.old %t.log > %t.out; test $? = 1
// RUN: FileCheck %s --implicit-check-not=same < %t.out
// RUN: not tasktrail diff %t.old %t.log --no-moves --format=jsonl | count 2
// RUN: tasktrail diff %t.log %t.log | grep -x 'no changes'

namespace app {
void addFunction(const char *) {}
void dropFunction(const char *) {}
} // namespace app

int main(int Count, char **) {
  app::addFunction("same");
  // CHECK: udf a removed {{.*}}:[[@LINE+1]] in main -
  app::addFunction("a");
  // CHECK: udf b moved {{.*}}:[[@LINE+2]] in main {{.*}}:[[@LINE+5]] in main
  if (Count == 1) {
    app::addFunction("b");
    return 0;
  }
  app::addFunction("b");
  app::dropFunction("a");
  // CHECK: udf c added - {{.*}}:[[@LINE+1]] in main
  app::addFunction("c");
}

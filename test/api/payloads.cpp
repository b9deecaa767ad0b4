// Events and artifacts are filed under the current job, whatever their size,
// and an artifact starts the run.
// RUN: %build %s -o %t && rm -rf %t.log
// RUN: env TASKTRAIL_OPTIONS=dir=%t.log %t
// RUN: %rows events %t.log 'kind, job, data' | FileCheck %s
// CHECK: held None
// CHECK: miss query {{.*}}n{{.*}}3
// RUN: tasktrail export %t.log --to=jsonl -o %t.jsonl
// RUN: test $(grep '"name":"plan"' %t.jsonl | tr -cd Z | wc -c) = 3000000

#include <cassert>
#include <filesystem>
#include <tasktrail/tasktrail.h>

int main(int, char **Arguments) {
  std::string Log = Arguments[0] + std::string(".log");
  tasktrail::event("held");
  assert(!std::filesystem::exists(Log));
  tasktrail::artifact("plan", std::string(3000000, 'Z'));
  assert(std::filesystem::exists(Log));
  tasktrail::Job Job("query");
  tasktrail::event("miss", R"({"n":3})");
}

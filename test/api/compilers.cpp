// The header is clean C++14 for GCC and Clang, and works with no plugin and no
// log. With TASKTRAIL_DISABLE it does nothing and needs no library.
// REQUIRES: gcc
// DEFINE: %{strict} = -std=c++14 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -I%root/include %s -o %t
// DEFINE: %{link} = -L%build_dir/lib -Wl,-rpath,%build_dir/lib -ltasktrail
// RUN: g++ %{strict} %{link} && %t | FileCheck %s
// RUN: clang++ %{strict} %{link} && %t | FileCheck %s
// CHECK: job=1 compiles=1 timed=1 rows=7 found=0 losses=0
// RUN: g++ %{strict} -DTASKTRAIL_DISABLE && %t | FileCheck %s --check-prefix=OFF
// RUN: clang++ %{strict} -DTASKTRAIL_DISABLE
// RUN: %t | FileCheck %s --check-prefix=OFF
// OFF: job=0 compiles=0 timed=0 rows=0 found=0 losses=0

#include <cinttypes>
#include <cstdio>
#include <string>
#include <tasktrail/tasktrail.h>

int main() {
  tasktrail::enable();
  tasktrail::start();
  tasktrail::Job Job(std::string("query"));
  tasktrail::Stage Stage("join");
  {
    tasktrail::CompileScope Compiling("expr", "a+b");
  }
  tasktrail::count("rows", 7);
  tasktrail::event("kind");
  tasktrail::artifact("plan", {"text", 2});
  std::printf("job=%d compiles=%" PRIu64 " timed=%d rows=%" PRId64
              " found=%zu losses=%" PRIu64 "\n",
              bool(tasktrail::currentJob()), Job.compileCount(),
              Job.compileTime().count() > 0, Job.counter("rows"),
              tasktrail::where("udf", "none").size(), tasktrail::losses());
  tasktrail::disable();
}

// An llvm::cl option is found by name, wherever that stands among its
// modifiers. A second one in the same subcommand ends the process.
// RUN: %build %strict %s -o %t %llvm && %record %t && %keys
// RUN: tasktrail duplicates %t.log && tasktrail missing jobs %t
// RUN: rm -rf %t.log && (env TASKTRAIL_OPTIONS=dir=%t.log %t again 2>&1 || true) | \
// RUN:   FileCheck %s --check-prefix=TWICE

#include <llvm/Support/CommandLine.h>
using namespace llvm;

// TWICE: first: {{.*}}llvm-options.cpp:[[@LINE+2]]
// CHECK: llvm-options jobs llvm-options.cpp:[[@LINE+1]] active
static cl::opt<int> Jobs("jobs", cl::init(1));
// CHECK-NEXT: llvm-options paths llvm-options.cpp:[[@LINE+1]] active
static cl::list<std::string> Paths(cl::desc("where to look"), "paths");
// CHECK-NEXT: llvm-options j llvm-options.cpp:[[@LINE+1]] active
static cl::alias ShortJobs("j", cl::aliasopt(Jobs));
static cl::opt<std::string> Input(cl::Positional);

enum Level { Quick };
// CHECK-NEXT: llvm-options quick llvm-options.cpp:[[@LINE+1]] active
static cl::opt<Level> Speed(cl::values(clEnumValN(Quick, "quick", "")));

static cl::SubCommand Build("build");
// CHECK-NEXT: llvm-options jobs llvm-options.cpp:[[@LINE+1]] active
static cl::opt<int> BuildJobs("jobs", cl::sub(Build));

int main(int Count, char **) {
  // CHECK-NEXT: llvm-options brief llvm-options.cpp:[[@LINE+1]] removed
  cl::opt<bool> Brief("brief");
  Brief.removeArgument();
  if (Count > 1)
    // TWICE-NEXT: second: {{.*}}llvm-options.cpp:[[@LINE+1]]
    cl::opt<int> Again("jobs");
  // TWICE-NEXT: registered more than once
}

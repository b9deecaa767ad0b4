// Each llvm::Registry<T> is a registry of its own.
// RUN: %build %strict %s -o %t %llvm && %record %t && %keys
// RUN: not tasktrail duplicates %t.log --format=jsonl | count 1

#include <llvm/Support/Registry.h>

struct Pass {
  virtual ~Pass() = default;
};
struct Printer {
  virtual ~Printer() = default;
};
LLVM_INSTANTIATE_REGISTRY(llvm::Registry<Pass>)
// Before LLVM 22 the macro defines the template, so a file can use it once.
#if __clang_major__ >= 22
LLVM_INSTANTIATE_REGISTRY(llvm::Registry<Printer>)
#endif

// CHECK: llvm-registry dot llvm-registry.cpp:[[@LINE+1]] active
static llvm::Registry<Pass>::Add<Pass> First("dot", "");
// CHECK-NEXT: llvm-registry dot llvm-registry.cpp:[[@LINE+1]] active
static llvm::Registry<Printer>::Add<Printer> Unrelated("dot", "");
// CHECK-NEXT: llvm-registry dot llvm-registry.cpp:[[@LINE+1]] active
static llvm::Registry<Pass>::Add<Pass> Second("dot", "");

int main() { return llvm::Registry<Pass>::begin()->getName() != "dot"; }

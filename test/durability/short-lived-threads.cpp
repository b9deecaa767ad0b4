// Thousands of short-lived threads cost a few bytes of log each, and no memory.
// RUN: %build -O1 %s -o %t && %record %t
// RUN: %rows tasks %t.log 'len(rows), {row.threads for row in rows}' | FileCheck %s
// CHECK: 4100 {1}
// RUN: test $(cat %t.log/*.ttlog | wc -c) -lt 200000

#include <fstream>
#include <thread>

static long mappedPagesAfter(int Threads) {
  while (Threads--)
    std::thread([] {}).join();
  long Pages = 0;
  std::ifstream("/proc/self/statm") >> Pages;
  return Pages;
}

int main() {
  long Warm = mappedPagesAfter(100);
  return mappedPagesAfter(4000) > Warm + 64;
}

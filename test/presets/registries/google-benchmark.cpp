// Google Benchmark's families are found by name, and may share one.
// REQUIRES: benchmark
// RUN: %build %strict %s -o %t -lbenchmark_main -lbenchmark
// RUN: %record %t --benchmark_list_tests | count 6 && %keys
// RUN: tasktrail duplicates %t.log && tasktrail missing copy %t

#include <benchmark/benchmark.h>

static void copy(benchmark::State &) {}
// CHECK: google-benchmark copy google-benchmark.cpp:[[@LINE+1]] active
BENCHMARK(copy);
// CHECK-NEXT: google-benchmark copy google-benchmark.cpp:[[@LINE+1]] active
BENCHMARK(copy)->Arg(8);

template <class> void fill(benchmark::State &) {}
// CHECK-NEXT: google-benchmark fill<int> google-benchmark.cpp:[[@LINE+1]] active
BENCHMARK_TEMPLATE(fill, int);

struct Table : benchmark::Fixture {};
// CHECK-NEXT: google-benchmark Table/scan google-benchmark.cpp:[[@LINE+1]] active
BENCHMARK_F(Table, scan)(benchmark::State &) {}

// CHECK-NEXT: google-benchmark named google-benchmark.cpp:[[@LINE+1]] active
auto *Named = benchmark::RegisterBenchmark("named", copy);
// CHECK-NEXT: google-benchmark lambda google-benchmark.cpp:[[@LINE+1]] active
auto *Lambda = benchmark::RegisterBenchmark("lambda", [](auto &) {});
// CHECK-NOT: {{.}}

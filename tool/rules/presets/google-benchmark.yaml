# Google Benchmark's families, by the name that they are registered under. One
# name is often registered several times, each with other arguments.
only-cxx: true

registries:
  - name: google-benchmark
    add: benchmark::RegisterBenchmark
    key: $0
    duplicates: allowed
  - name: google-benchmark
    add: benchmark::internal::RegisterBenchmarkInternal
    key: $0->name_
    constant-key: $0
    duplicates: allowed

# The entries of llvm::Registry<T>, by name. Each T has a list of its own, which
# keeps every entry.
only-cxx: true

registries:
  - name: llvm-registry
    add: llvm::Registry::Add::Add
    key: $0
    instance: $T1
    duplicates: both

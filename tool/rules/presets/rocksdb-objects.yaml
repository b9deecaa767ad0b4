# The factories of RocksDB's ObjectLibrary, as Type.name. A library searches its
# factories from the first.
only-cxx: true

registries:
  - name: rocksdb-objects
    add: rocksdb::ObjectLibrary::AddFactory
    key: [$T0::Type(), $0]
    instance: this
    duplicates: first-wins
  # The overload that takes a PatternEntry.
  - name: rocksdb-objects
    add: rocksdb::ObjectLibrary::AddFactory
    key: [$T0::Type(), $0.Name()]
    constant-key: [$T0::Type(), $0]
    instance: this
    duplicates: first-wins

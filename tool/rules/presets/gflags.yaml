# gflags' DEFINE_* macros, by the flag's name. The namespace is chosen when the
# library is built. A second definition ends the process inside the constructor.
only-cxx: true

registries:
  - name: gflags
    add: [google::FlagRegisterer, gflags::FlagRegisterer]
    key: $0
    duplicates: fatal

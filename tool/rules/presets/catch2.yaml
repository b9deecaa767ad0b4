# Catch2's test cases, by name. With a duplicate, Catch2 refuses to run any.
only-cxx: true

adapters:
  - after: catch.hpp
    header: catch2
  - after: catch2/internal/catch_test_registry.hpp
    header: catch2
  - after: catch_amalgamated.hpp
    header: catch2

registries:
  - name: catch2
    add: Catch::AutoReg
    adapter: __catch2_test
    constant-key: $3
    duplicates: fatal

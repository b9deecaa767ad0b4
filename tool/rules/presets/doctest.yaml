# doctest's test cases, by name. It runs all that share one, and each suite has
# names of its own.
only-cxx: true

registries:
  - name: doctest
    add: doctest::detail::regTest
    key: $0.m_name
    constant-key: $0
    instance: $0.m_test_suite
    duplicates: both

# The C++ types that pybind11 binds, by their C++ name. Binding one again fails
# the module's import.
only-cxx: true

adapters:
  - after: pybind11/pybind11.h
    beside: pybind11
    header: pybind11

registries:
  - name: pybind11
    add: pybind11::detail::generic_type::initialize
    adapter: __pybind11_type
    through:
      - pybind11::class_::class_
      - pybind11::enum_::enum_
      - pybind11::bind_vector
      - pybind11::bind_map
    duplicates: first-wins

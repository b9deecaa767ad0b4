# Abseil's ABSL_FLAG, by the flag's name. A second definition ends the process
# inside the registrar's constructor.
only-cxx: true

adapters:
  - after: absl/flags/flag.h
    header: abseil-flags

registries:
  - name: abseil-flags
    add: absl::flags_internal::FlagRegistrar
    adapter: __abseil_flag
    constant-key: $0
    duplicates: fatal
  # A name may be retired any number of times.
  - name: abseil-flags
    add: absl::flags_internal::RetiredFlag::Retire
    key: $0
    duplicates: allowed

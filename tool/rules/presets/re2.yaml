# RE2. A pattern that is passed as text to a matching function is compiled too.
only-cxx: true

compiles:
  - engine: re2
    call: [re2::RE2::RE2, re2::FilteredRE2::Add]
    label: $0
    private-label: true
  - engine: re2
    call: re2::RE2::Set::Compile

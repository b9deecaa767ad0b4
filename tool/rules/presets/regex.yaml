# std::regex, in libstdc++ and libc++. The names of the parameters tell the
# overloads that compile from those that copy or move.
only-cxx: true

compiles:
  - engine: regex
    call: [std::basic_regex::basic_regex, std::basic_regex::assign]
    label: $__p
    label-size: $__len
    private-label: true
  - engine: regex
    call: [std::basic_regex::basic_regex, std::basic_regex::assign, std::basic_regex::operator=]
    label: $__p
    private-label: true
  - engine: regex
    call: [std::basic_regex::basic_regex, std::basic_regex::assign, std::basic_regex::operator=]
    label: $__s
    private-label: true

  # These values only choose the overload. A range or a list of characters is
  # not text that a rule can read, so the compile has no label.
  - engine: regex
    call: [std::basic_regex::basic_regex, std::basic_regex::assign]
    label: $__first
    label-size: $__last
    private-label: true
  - engine: regex
    call: [std::basic_regex::basic_regex, std::basic_regex::assign, std::basic_regex::operator=]
    label: $__l
    private-label: true
  - engine: regex
    call: [std::basic_regex::basic_regex, std::basic_regex::assign, std::basic_regex::operator=]
    label: $__il
    private-label: true

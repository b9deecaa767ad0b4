# Boost.Regex. The names of the parameters tell the overloads that compile from
# those that copy.
only-cxx: true

compiles:
  - engine: boost-regex
    call: [boost::basic_regex::basic_regex, boost::basic_regex::assign]
    label: $p
    label-size: $len
    except: [boost::basic_regex::basic_regex, boost::basic_regex::*]
    private-label: true
  - engine: boost-regex
    call: [boost::basic_regex::basic_regex, boost::basic_regex::assign, boost::basic_regex::set_expression, boost::basic_regex::operator=]
    label: $p
    private-label: true
  - engine: boost-regex
    call: [boost::basic_regex::assign]
    label: $s
    private-label: true
  - engine: boost-regex
    call: [boost::basic_regex::operator=]
    label: $ptr
    private-label: true

  # These values only choose the overload. A range is not text that a rule can
  # read, so the compile has no label.
  - engine: boost-regex
    call: [boost::basic_regex::basic_regex, boost::basic_regex::assign, boost::basic_regex::set_expression]
    label: $p1
    label-size: $p2
    private-label: true
  - engine: boost-regex
    call: [boost::basic_regex::basic_regex, boost::basic_regex::assign]
    label: $arg_first
    label-size: $arg_last
    private-label: true

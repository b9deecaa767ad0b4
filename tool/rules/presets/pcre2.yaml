# PCRE2 and its JIT. The header's macros add the code unit's width to each name.
compiles:
  - engine: pcre2
    call: pcre2_compile_8
    label: $0
    label-size: $1
    private-label: true
    labels-result: true
  - engine: pcre2
    call: [pcre2_compile_16, pcre2_compile_32]
  # A copy may reuse the address of another pattern.
  - engine: pcre2
    call: [pcre2_code_copy_8, pcre2_code_copy_with_tables_8]
    only-labels: true
  - engine: pcre2-jit
    call: pcre2_jit_compile_8
    label-of: $0
    label: $1
  - engine: pcre2-jit
    call: [pcre2_jit_compile_16, pcre2_jit_compile_32]

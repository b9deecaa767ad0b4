# PCRE2 and its JIT. The header's macros add the code unit's width to each name.
compiles:
  - engine: pcre2
    call: pcre2_compile_8
    label: $0
    label-size: $1
    private-label: true
  - engine: pcre2
    call: [pcre2_compile_16, pcre2_compile_32]
  - engine: pcre2-jit
    call: pcre2_jit_compile_*

// PCRE2's compiler and its JIT are two engines, in C too.
// REQUIRES: pcre2
// RUN: %build_c %s -lpcre2-8 -o %t
// RUN: %record --labels=full %t && %figures %t.log | FileCheck %s
// RUN: %record %t && not grep -r secret %t.log
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

int main(void) {
  int Fault;
  PCRE2_SIZE Offset;
  PCRE2_SPTR Text = (PCRE2_SPTR) "secret+[0-9]";
  // CHECK: pcre2 secret+[0-9] pcre2.c:[[@LINE+1]]{{$}}
  pcre2_compile(Text, PCRE2_ZERO_TERMINATED, 0, &Fault, &Offset, NULL);
  // CHECK-NEXT: pcre2 secret+ pcre2.c:[[@LINE+1]]{{$}}
  pcre2_code *Code = pcre2_compile(Text, 7, 0, &Fault, &Offset, NULL);
  // CHECK-NEXT: pcre2-jit [[JIT:hash:.*]] pcre2.c:[[@LINE+1]]{{$}}
  pcre2_jit_compile(Code, PCRE2_JIT_COMPLETE);
  // The JIT's work is repeated with the pattern, whatever the object's address.
  pcre2_code_free(Code);
  // CHECK-NEXT: pcre2 secrets
  Code = pcre2_compile((PCRE2_SPTR) "secrets", 7, 0, &Fault, &Offset, NULL);
  // CHECK-NEXT: pcre2-jit hash:{{.*}} pcre2.c:[[@LINE+1]]{{$}}
  pcre2_jit_compile(Code, PCRE2_JIT_COMPLETE);
  // CHECK-NEXT: pcre2 secret+ {{.*}} again
  Code = pcre2_compile(Text, 7, 0, &Fault, &Offset, NULL);
  // CHECK-NEXT: pcre2-jit [[JIT]] pcre2.c:[[@LINE+1]] again
  pcre2_jit_compile(Code, PCRE2_JIT_COMPLETE);
  // CHECK-NEXT: end
  pcre2_match_data *Match = pcre2_match_data_create(1, NULL);
  return pcre2_match(Code, Text, 6, 0, 0, Match, NULL) != 1;
}

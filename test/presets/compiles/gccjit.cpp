// libgccjit's compile is timed, through its C and its C++ interface.
// REQUIRES: gccjit
// RUN: %build %s %gccjit -o %t && %record -- %t %t.s
// RUN: %figures %t.log 'query.compile_ns > 0' | FileCheck %s
#include "Inputs/engine.h"
#include <libgccjit++.h>

int main(int, char **Arguments) {
  gccjit::context Unit = gccjit::context::acquire();
  gccjit::type Int = Unit.get_type(GCC_JIT_TYPE_INT);
  std::vector<gccjit::param> None;
  Unit.new_function(GCC_JIT_FUNCTION_EXPORTED, Int, "zero", None, 0)
      .new_block()
      .end_with_return(Unit.zero(Int));
  gcc_jit_result *Made;
  // CHECK: query gccjit - gccjit.cpp:[[@LINE+1]]
  app::request("query", [&] { Made = Unit.compile(); });
  // CHECK-NEXT: - gccjit - gccjit.cpp:[[@LINE+1]]
  gcc_jit_context_compile_to_file(Unit.get_inner_context(),
                                  GCC_JIT_OUTPUT_KIND_ASSEMBLER, Arguments[1]);
  // CHECK-NEXT: end
  return reinterpret_cast<int (*)()>(gcc_jit_result_get_code(Made, "zero"))();
}

# Precompiled headers, which make a first build much quicker. They are off by
# default, since ccache does not cache what uses them.

option(TASKTRAIL_PRECOMPILE "Precompile LLVM's and Clang's headers" OFF)
if(TASKTRAIL_PRECOMPILE)
  foreach(part plugin-module scan)
    target_precompile_headers(tasktrail-${part} PRIVATE
      <clang/AST/ASTContext.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>)
  endforeach()
  foreach(part reader analysis export report cli)
    target_precompile_headers(tasktrail-${part} PRIVATE
      <functional> <map> <llvm/ADT/DenseMap.h> <llvm/ADT/StringExtras.h>
      <llvm/ADT/StringMap.h> <llvm/Support/Error.h> <tasktrail/parser.h>)
  endforeach()
endif()

# The module takes LLVM and Clang from the compiler that loads it.
file(GLOB sources CONFIGURE_DEPENDS ast/*.cpp ir/*.cpp)
add_library(tasktrail-plugin-module MODULE Plugin.cpp ${sources})
target_link_libraries(tasktrail-plugin-module PRIVATE tasktrail-rules)
# Its own code is a sliver of a compile's time, and -O1 builds much sooner.
target_compile_options(tasktrail-plugin-module PRIVATE $<$<CONFIG:Release>:-O1>)
# Every compile loads it, so its calls of itself are bound when it is linked.
target_link_options(tasktrail-plugin-module PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(tasktrail-plugin-module PROPERTIES
  PREFIX "" OUTPUT_NAME "tasktrail-clang${LLVM_VERSION_MAJOR}"
  VISIBILITY_INLINES_HIDDEN ON)

add_custom_command(
  OUTPUT ModuleDigest.h
  COMMAND "${CMAKE_COMMAND}" "-DMODULE=$<TARGET_FILE:tasktrail-plugin-module>"
          -DOUTPUT=ModuleDigest.h -P "${CMAKE_CURRENT_SOURCE_DIR}/Digest.cmake"
  DEPENDS tasktrail-plugin-module Digest.cmake
  VERBATIM)
add_library(tasktrail-plugin MODULE Loader.cpp ModuleDigest.h)
target_include_directories(tasktrail-plugin PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(tasktrail-plugin PRIVATE
  TASKTRAIL_CLANG_MAJOR=${LLVM_VERSION_MAJOR})
target_link_libraries(tasktrail-plugin PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(tasktrail-plugin PROPERTIES PREFIX "" OUTPUT_NAME tasktrail)

install(TARGETS tasktrail-plugin tasktrail-plugin-module DESTINATION lib)

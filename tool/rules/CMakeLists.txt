add_executable(tasktrail-embed Document.cpp Embed.cpp)
target_link_libraries(tasktrail-embed PRIVATE tasktrail-support LLVMSupport)
target_link_options(tasktrail-embed PRIVATE LINKER:--as-needed)
set_target_properties(tasktrail-embed PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

file(GLOB embedded CONFIGURE_DEPENDS presets/*.yaml
     "${PROJECT_SOURCE_DIR}/include/tasktrail/detail/adapters/*.h")
add_custom_command(
  OUTPUT Embedded.cpp
  COMMAND tasktrail-embed Embedded.cpp ${embedded}
  DEPENDS tasktrail-embed ${embedded}
  VERBATIM)

# Links no LLVM library: the plugin takes those from the compiler that loads it.
add_library(tasktrail-rules STATIC
  CaseSlips.cpp Changes.cpp Document.cpp Embedded.cpp Factories.cpp Fields.cpp
  Literals.cpp Load.cpp Matcher.cpp Names.cpp Paths.cpp Schema.cpp Syntax.cpp)
target_link_libraries(tasktrail-rules PUBLIC tasktrail-support)
target_compile_options(tasktrail-rules PUBLIC -fno-exceptions -fno-rtti)
set_target_properties(tasktrail-rules PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# Links no LLVM library: the plugin takes those from the compiler that loads it.

set(presets "${CMAKE_CURRENT_SOURCE_DIR}/presets/*.yaml")
set(adapters "${PROJECT_SOURCE_DIR}/include/tasktrail/detail/adapters/*.h")
file(GLOB embedded CONFIGURE_DEPENDS "${presets}" "${adapters}")
add_custom_command(
  OUTPUT Embedded.cpp
  COMMAND "${CMAKE_COMMAND}" "-DPRESETS=${presets}" "-DADAPTERS=${adapters}"
          -DOUTPUT=Embedded.cpp -P "${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake"
  DEPENDS Embed.cmake ${embedded}
  VERBATIM)

add_library(tasktrail-rules STATIC
  CaseSlips.cpp Changes.cpp Document.cpp Embedded.cpp Factories.cpp Fields.cpp
  Literals.cpp Load.cpp Matcher.cpp Names.cpp Paths.cpp Schema.cpp Syntax.cpp)
target_link_libraries(tasktrail-rules PUBLIC tasktrail-support)
target_compile_options(tasktrail-rules PUBLIC -fno-exceptions -fno-rtti)
set_target_properties(tasktrail-rules PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

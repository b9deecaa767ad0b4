file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tasktrail-runtime SHARED ${sources})
target_link_libraries(tasktrail-runtime PRIVATE tasktrail-headers)

# The runtime needs libc alone. -fno-builtin keeps its own byte loops from
# becoming libc calls, which a sanitizer in the program would intercept.
target_compile_options(tasktrail-runtime PRIVATE
  -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-builtin -fno-plt
  -fasynchronous-unwind-tables -ffunction-sections -fdata-sections)

# Most of the code runs once or waits on the kernel, so only the paths that
# every task takes are built for speed.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  target_compile_options(tasktrail-runtime PRIVATE $<IF:$<CXX_COMPILER_ID:Clang>,-Oz,-Os>)
  set_source_files_properties(Coroutines.cpp Tasks.cpp PROPERTIES COMPILE_OPTIONS -O2)
  set_source_files_properties(Slices.cpp Text.cpp Unwind.cpp Values.cpp
    PROPERTIES COMPILE_OPTIONS -Os)
endif()

# Threads keep pointers into the library, so it is never unloaded. Binding at
# load time keeps the loader out of signal handlers.
target_link_options(tasktrail-runtime PRIVATE
  LINKER:-z,nodelete LINKER:-z,now LINKER:--as-needed LINKER:--gc-sections
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(tasktrail-runtime PROPERTIES
  OUTPUT_NAME tasktrail
  LINKER_LANGUAGE C
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
install(TARGETS tasktrail-runtime LIBRARY DESTINATION lib)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tasktrail-runtime SHARED ${sources})
target_link_libraries(tasktrail-runtime PRIVATE tasktrail-headers)

# The runtime needs libc alone. -fno-builtin keeps its own byte loops from
# becoming libc calls, which a sanitizer in the program would intercept.
target_compile_options(tasktrail-runtime PRIVATE
  -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-builtin -fno-plt
  -fasynchronous-unwind-tables -ffunction-sections -fdata-sections)

# Threads keep pointers into the library, so it is never unloaded. Binding at
# load time keeps the loader out of signal handlers.
target_link_options(tasktrail-runtime PRIVATE
  LINKER:-z,nodelete LINKER:-z,now LINKER:--as-needed LINKER:--gc-sections)
set_target_properties(tasktrail-runtime PROPERTIES
  OUTPUT_NAME tasktrail
  LINKER_LANGUAGE C
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
install(TARGETS tasktrail-runtime LIBRARY DESTINATION lib)

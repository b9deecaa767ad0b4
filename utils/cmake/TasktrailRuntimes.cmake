# The runtime's other forms. runtime/CMakeLists.txt includes this.
#
#   lib/libtasktrail.a           for static links
#   lib/libtasktrail-by-path.so  for a prefix that cannot be an rpath
#   lib/TRIPLE/...               all three, for each of TASKTRAIL_TARGETS
#
# Each architecture is compiled as one object, so that an archive brings all of
# the runtime with any one symbol.

# Those of the other supported architectures that the compiler can link for.
if(NOT DEFINED TASKTRAIL_TARGETS)
  set(found "")
  set(probe "${CMAKE_CURRENT_BINARY_DIR}/probe.cpp")
  file(WRITE "${probe}" "#include <atomic>\nint main() {}\n")
  foreach(arch aarch64 x86_64)
    if(NOT arch STREQUAL CMAKE_SYSTEM_PROCESSOR)
      try_compile(links_${arch} "${CMAKE_CURRENT_BINARY_DIR}/probe" "${probe}"
        COMPILE_DEFINITIONS --target=${arch}-linux-gnu LINK_OPTIONS --target=${arch}-linux-gnu)
      if(links_${arch})
        list(APPEND found ${arch}-linux-gnu)
      endif()
    endif()
  endforeach()
  set(TASKTRAIL_TARGETS "${found}")
endif()

set(loader "${CMAKE_CURRENT_SOURCE_DIR}/unwind/Libunwind.cpp")
list(REMOVE_ITEM sources "${loader}")
tasktrail_join_sources(whole Whole.cpp ${sources})

# With no soname, a program names this library by the path that it was linked by.
function(tasktrail_add_runtime_by_path target)
  tasktrail_add_runtime(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME tasktrail-by-path NO_SONAME ON)
endfunction()

tasktrail_add_runtime(tasktrail-runtime-static STATIC "${whole}")
tasktrail_add_runtime_by_path(tasktrail-runtime-by-path $<TARGET_OBJECTS:tasktrail-runtime>)
set_target_properties(tasktrail-runtime-by-path PROPERTIES
  LINK_OPTIONS "$<TARGET_PROPERTY:tasktrail-runtime,LINK_OPTIONS>")
set_target_properties(tasktrail-runtime-static PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
install(TARGETS tasktrail-runtime-static tasktrail-runtime-by-path DESTINATION lib)

foreach(triple ${TASKTRAIL_TARGETS})
  set(name tasktrail-runtime-${triple})
  tasktrail_add_runtime(${name}-static STATIC "${whole}")
  tasktrail_add_runtime(${name} SHARED $<TARGET_OBJECTS:${name}-static> "${loader}")
  tasktrail_add_runtime_by_path(${name}-by-path $<TARGET_OBJECTS:${name}-static> "${loader}")
  foreach(target ${name} ${name}-static ${name}-by-path)
    target_compile_options(${target} PRIVATE --target=${triple})
    target_link_options(${target} PRIVATE --target=${triple})
    set_target_properties(${target} PROPERTIES
      ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/${triple}"
      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/${triple}")
    install(TARGETS ${target} DESTINATION lib/${triple} COMPONENT cross)
  endforeach()
endforeach()

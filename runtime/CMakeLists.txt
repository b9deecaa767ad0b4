file(GLOB sources CONFIGURE_DEPENDS */*.cpp)

function(tasktrail_add_runtime target type)
  add_library(${target} ${type} ${ARGN})
  target_link_libraries(${target} PRIVATE tasktrail-headers)
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")

  # The runtime needs libc alone. -fno-builtin keeps its own byte loops from
  # becoming libc calls, which a sanitizer in the program would intercept.
  target_compile_options(${target} PRIVATE
    -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-builtin -fno-plt
    -fasynchronous-unwind-tables -ffunction-sections -fdata-sections
    $<$<CXX_COMPILER_ID:Clang>:-Wthread-safety>)

  # Threads keep pointers into the library, so it is never unloaded. Binding at
  # load time keeps the loader out of signal handlers.
  target_link_options(${target} PRIVATE
    LINKER:-z,nodelete LINKER:-z,now LINKER:--as-needed LINKER:--gc-sections
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME tasktrail
    LINKER_LANGUAGE C
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# Writes a file that includes the given sources, so static names must differ
# between files.
function(tasktrail_join_sources result name)
  set(lines "")
  foreach(source ${ARGN})
    file(RELATIVE_PATH source "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
    string(APPEND lines "#include \"${source}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${name} CONTENT "${lines}")
  set(${result} "${CMAKE_CURRENT_BINARY_DIR}/${name}" PARENT_SCOPE)
endfunction()

tasktrail_add_runtime(tasktrail-runtime SHARED ${sources})
install(TARGETS tasktrail-runtime LIBRARY DESTINATION lib)

# Most of the code runs once or waits on the kernel, so only the paths that
# every task takes are built for speed. The rest is built for size, and as one
# program where there is lld.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  target_compile_options(tasktrail-runtime PRIVATE $<IF:$<CXX_COMPILER_ID:Clang>,-Oz,-Os>)
  include(CheckLinkerFlag)
  set(as_one -flto -fuse-ld=lld -Wl,--icf=safe)
  check_linker_flag(C "${as_one}" TASKTRAIL_HAS_LTO)
  if(TASKTRAIL_HAS_LTO AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    target_compile_options(tasktrail-runtime PRIVATE -flto)
    target_link_options(tasktrail-runtime PRIVATE ${as_one})
  endif()
  set_source_files_properties(api/CoroutineHooks.cpp api/SpawnHooks.cpp api/TaskHooks.cpp
    api/WaitHooks.cpp core/LaneGuard.cpp log/Records.cpp log/RecordWriter.cpp tasks/Jobs.cpp tasks/QuickJobs.cpp
    tasks/QuickSlices.cpp tasks/Tasks.cpp
    PROPERTIES COMPILE_OPTIONS "-O2;-fno-lto;-falign-loops=1;-fno-unroll-loops;-fno-tree-vectorize;-fno-tree-slp-vectorize")
  set_source_files_properties(api/RegistryHooks.cpp api/ValueHooks.cpp base/Text.cpp
    core/Values.cpp registry/Registry.cpp unwind/Stacks.cpp unwind/Unwind.cpp
    PROPERTIES COMPILE_OPTIONS "-Os;-fno-lto")
endif()

# The build that the tests run, which asserts its invariants. It is compiled as
# one file, in a fraction of the time.
tasktrail_join_sources(checked Checked.cpp ${sources})
tasktrail_add_runtime(tasktrail-runtime-checked SHARED "${checked}")
target_compile_definitions(tasktrail-runtime-checked PRIVATE TASKTRAIL_CHECKED)
target_compile_options(tasktrail-runtime-checked PRIVATE -O1)
set_target_properties(tasktrail-runtime-checked PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/checked")

include("${PROJECT_SOURCE_DIR}/utils/cmake/TasktrailRuntimes.cmake")

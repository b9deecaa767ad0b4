# Runs lit, as the check-tasktrail target and as a ctest test.

find_program(TASKTRAIL_LIT NAMES lit lit.py llvm-lit NAMES_PER_DIR
             HINTS "${LLVM_TOOLS_BINARY_DIR}" "${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit")
if(NOT TASKTRAIL_LIT)
  message(STATUS "No tests: lit was not found (on Debian it is in llvm-${LLVM_VERSION_MAJOR}-tools)")
  return()
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
set(run_lit "${TASKTRAIL_LIT}" --succinct --verbose "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME tasktrail COMMAND ${run_lit})
set_tests_properties(tasktrail PROPERTIES TIMEOUT 3600)

add_custom_target(check-tasktrail COMMAND ${run_lit} USES_TERMINAL
                  COMMENT "Running tasktrail's tests")
get_directory_property(parts DIRECTORY "${PROJECT_SOURCE_DIR}" SUBDIRECTORIES)
foreach(part ${parts})
  get_directory_property(targets DIRECTORY "${part}" BUILDSYSTEM_TARGETS)
  list(REMOVE_ITEM targets check-tasktrail)
  if(targets)
    add_dependencies(check-tasktrail ${targets})
  endif()
endforeach()

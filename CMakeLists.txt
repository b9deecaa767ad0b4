cmake_minimum_required(VERSION 3.20)

if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(utils/cmake/TasktrailSubproject.cmake)
  return()
endif()

include(utils/cmake/TasktrailToolchain.cmake)
project(tasktrail VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Records what a C++ program registers, spawns and compiles")
include(utils/cmake/TasktrailBuild.cmake)

add_subdirectory(include)
# Each part's CMakeLists.txt owns its targets and what they install.
foreach(part runtime tool/support tool/rules tool/plugin tool/reader
             tool/analysis tool/export tool/report tool/cli tool/scan)
  add_subdirectory(${part})
endforeach()
include(utils/cmake/TasktrailPrecompile.cmake)
include(utils/cmake/TasktrailPackage.cmake)

option(TASKTRAIL_TESTS "Add the check-tasktrail target and the ctest test" ON)
if(TASKTRAIL_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

cmake_minimum_required(VERSION 3.20)
project(tasktrail VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/utils/cmake")
include(TasktrailBuild)

add_subdirectory(include)
# Each part's CMakeLists.txt owns its targets and what they install.
foreach(part runtime tool/rules tool/plugin tool/log tool/parsers tool/report
             tool/cli tool/scan test)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt")
    add_subdirectory(${part})
  endif()
endforeach()

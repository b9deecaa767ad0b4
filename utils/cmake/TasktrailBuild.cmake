# Settings that all of tasktrail's own targets share.
#
# The build folder is laid out like an installed prefix (bin, lib, include), so
# the tools find their parts the same way in both.

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

option(TASKTRAIL_WERROR "Treat warnings in tasktrail's source as errors" OFF)
add_compile_options(-Wall -Wextra $<$<BOOL:${TASKTRAIL_WERROR}>:-Werror>)

find_package(LLVM REQUIRED CONFIG)
if(NOT LLVM_VERSION_MAJOR IN_LIST TASKTRAIL_CLANG_VERSIONS)
  message(FATAL_ERROR
    "${LLVM_DIR} is LLVM ${LLVM_VERSION_MAJOR}; tasktrail supports ${TASKTRAIL_CLANG_RANGE}.")
elseif(TASKTRAIL_CLANG AND NOT TASKTRAIL_CLANG EQUAL LLVM_VERSION_MAJOR)
  message(FATAL_ERROR
    "TASKTRAIL_CLANG is ${TASKTRAIL_CLANG}, but LLVM_DIR is LLVM ${LLVM_VERSION_MAJOR}. "
    "Use one build folder for each version.")
endif()
message(STATUS "Building tasktrail for Clang ${LLVM_PACKAGE_VERSION} in ${LLVM_TOOLS_BINARY_DIR}")
set(TASKTRAIL_CLANGXX "${LLVM_TOOLS_BINARY_DIR}/clang++")

# LLVM's and Clang's headers, and tasktrail's own as "reader/Reader.h".
add_library(tasktrail-llvm-headers INTERFACE)
target_include_directories(tasktrail-llvm-headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(tasktrail-llvm-headers INTERFACE "${PROJECT_SOURCE_DIR}/tool")
target_link_libraries(tasktrail-llvm-headers INTERFACE tasktrail-headers)

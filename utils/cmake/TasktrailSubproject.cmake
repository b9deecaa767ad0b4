# What add_subdirectory() and FetchContent get: tasktrail_instrument(), with
# tasktrail built as a project of its own.
#
# That keeps the two builds apart in both directions. The parent's sanitizers or
# -stdlib=libc++ would make a plugin that Clang cannot load, and finding LLVM
# would change which LLVM the parent finds.

if(TARGET tasktrail::runtime)
  return()
endif()

include(ExternalProject)
include("${CMAKE_CURRENT_LIST_DIR}/TasktrailInstrument.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TasktrailVersions.cmake")

set(language C)
if(CMAKE_CXX_COMPILER_LOADED)
  set(language CXX)
endif()
set(compiler "${CMAKE_${language}_COMPILER}")
string(REGEX MATCH "^[0-9]+" major "${CMAKE_${language}_COMPILER_VERSION}")
if(NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang" OR NOT major IN_LIST TASKTRAIL_CLANG_VERSIONS)
  message(FATAL_ERROR
    "tasktrail is a plugin for Clang ${TASKTRAIL_CLANG_RANGE}, but the compiler is "
    "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION} (${compiler}). "
    "Configure a new build folder with -DCMAKE_${language}_COMPILER set to such a Clang.")
endif()

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
_tasktrail_cross_triple(triple "${CMAKE_HOST_SYSTEM_PROCESSOR}")
cmake_path(SET runtimes NORMALIZE "${prefix}/lib/${triple}")
string(REPLACE ";" "|" launcher "${CMAKE_CXX_COMPILER_LAUNCHER}")
string(REPLACE ";" "|" search_path "${CMAKE_PREFIX_PATH}")
set(unset "${CMAKE_COMMAND}" -E env --unset=CC --unset=CXX --unset=CFLAGS --unset=CXXFLAGS
          --unset=LDFLAGS --unset=CMAKE_BUILD_TYPE --unset=CMAKE_TOOLCHAIN_FILE)
string(REPLACE " Multi-Config" "" generator "${CMAKE_GENERATOR}")
ExternalProject_Add(tasktrail-build
  SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}"
  BINARY_DIR "${prefix}"
  LIST_SEPARATOR |
  CONFIGURE_COMMAND ${unset} "${CMAKE_COMMAND}" -S <SOURCE_DIR> -B <BINARY_DIR>
    -G "${generator}" "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}"
    "-DCMAKE_CXX_COMPILER_LAUNCHER=${launcher}" "-DCMAKE_PREFIX_PATH=${search_path}"
    "-DTASKTRAIL_CLANG=${major}" "-DTASKTRAIL_FOR_COMPILER=${compiler}"
    "-DTASKTRAIL_WERROR=${TASKTRAIL_WERROR}" -DTASKTRAIL_TESTS=OFF
    "-DTASKTRAIL_TARGETS=${triple}"
  BUILD_COMMAND "${CMAKE_COMMAND}" --build <BINARY_DIR>
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS "${runtimes}/libtasktrail.so" "${runtimes}/libtasktrail.a"
    "${prefix}/bin/tasktrail"
  INSTALL_COMMAND "")

file(GLOB_RECURSE plugin_sources include/* tool/plugin/* tool/rules/* tool/support/*)
_tasktrail_import(PREFIX "${prefix}" INCLUDE "${CMAKE_CURRENT_SOURCE_DIR}/include"
                  CLANG ${major} COMPILER "${compiler}" TRIPLE "${triple}" MADE_OF ${plugin_sources})
add_dependencies(tasktrail::runtime tasktrail-build)
add_dependencies(tasktrail::runtime_static tasktrail-build)
add_dependencies(tasktrail::tasktrail tasktrail-build)

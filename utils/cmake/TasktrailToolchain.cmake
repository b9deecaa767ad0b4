# Chooses the LLVM to build for and, unless the user named a compiler, compiles
# with that LLVM's Clang. It runs before project().
#
# Clang's own package refuses any request for a version, so the choice is made
# here and handed to find_package() as LLVM_DIR.

include("${CMAKE_CURRENT_LIST_DIR}/TasktrailVersions.cmake")
set(TASKTRAIL_CLANG "" CACHE STRING
    "The major version of Clang to build the plugin for; empty for the newest installed")

# Sets `result` to LLVM's package folder, if Clang's headers are there too.
function(tasktrail_llvm_under prefix result)
  foreach(lib lib lib64)
    if(EXISTS "${prefix}/${lib}/cmake/llvm/LLVMConfig.cmake"
       AND EXISTS "${prefix}/include/clang/Basic/Version.h")
      set(${result} "${prefix}/${lib}/cmake/llvm" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# Lists the prefixes to try: that of the compiler the user or a parent project
# named, then those of the Clangs on PATH, newest first.
function(tasktrail_llvm_prefixes result)
  set(versions ${TASKTRAIL_CLANG})
  if(NOT versions)
    set(versions ${TASKTRAIL_CLANG_VERSIONS})
  endif()
  list(TRANSFORM versions PREPEND clang++- OUTPUT_VARIABLE names)
  list(JOIN versions "|" pattern)
  foreach(name ${TASKTRAIL_FOR_COMPILER} ${CMAKE_CXX_COMPILER} $ENV{CXX} ${names} clang++)
    get_filename_component(path "${name}" PROGRAM)
    if(NOT path)
      continue()
    endif()
    execute_process(COMMAND "${path}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
    if(banner MATCHES "clang version (${pattern})\\.")
      get_filename_component(path "${path}" REALPATH)
      get_filename_component(prefix "${path}/../.." ABSOLUTE)
      list(APPEND prefixes "${prefix}")
    endif()
  endforeach()
  set(${result} ${prefixes} PARENT_SCOPE)
endfunction()

if(NOT LLVM_DIR)
  tasktrail_llvm_prefixes(prefixes)
  foreach(prefix ${prefixes})
    tasktrail_llvm_under("${prefix}" found)
    if(found)
      set(LLVM_DIR "${found}" CACHE PATH "The folder that holds LLVMConfig.cmake" FORCE)
      break()
    endif()
  endforeach()
endif()

if(NOT LLVM_DIR)
  set(wanted ${TASKTRAIL_CLANG})
  if(NOT wanted)
    set(wanted "${TASKTRAIL_CLANG_RANGE}")
  endif()
  message(FATAL_ERROR
    "tasktrail needs Clang ${wanted} with its headers, and found none. On Debian, "
    "utils/build installs them (clang-N, llvm-N-dev, libclang-N-dev and "
    "libclang-cppN-dev). Elsewhere, set LLVM_DIR to the folder of LLVMConfig.cmake.")
endif()

get_filename_component(llvm_bin "${LLVM_DIR}/../../../bin" ABSOLUTE)
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND EXISTS "${llvm_bin}/clang++")
  set(CMAKE_CXX_COMPILER "${llvm_bin}/clang++" CACHE FILEPATH "The C++ compiler")
  if(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
    set(CMAKE_C_COMPILER "${llvm_bin}/clang" CACHE FILEPATH "The C compiler")
  endif()
endif()

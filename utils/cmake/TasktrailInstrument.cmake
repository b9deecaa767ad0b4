# tasktrail_instrument(TARGET... [RULES FILE])
#
# Compiles each target's C and C++ with the plugin, and links the runtime. This
# file runs inside the user's project, so it sets no variable there.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# Gives the triple that the project compiles for, or nothing if that is for the
# architecture that tasktrail itself runs on.
function(_tasktrail_cross_triple result own)
  set(wanted ${CMAKE_CXX_COMPILER_TARGET} ${CMAKE_C_COMPILER_TARGET})
  if("${CMAKE_CXX_FLAGS} ${CMAKE_C_FLAGS}" MATCHES "-target[= ]([^ ]+)")
    list(APPEND wanted "${CMAKE_MATCH_1}")
  endif()
  string(REGEX REPLACE "[-;].*" "" arch "${wanted}")
  string(REPLACE arm64 aarch64 arch "${arch}")
  string(REPLACE amd64 x86_64 arch "${arch}")
  if(NOT wanted OR arch STREQUAL own)
    set(${result} "" PARENT_SCOPE)
  else()
    set(${result} "${arch}-linux-gnu" PARENT_SCOPE)
  endif()
endfunction()

# Defines the tasktrail:: targets for a prefix. MADE_OF lists the files whose
# change alters what the plugin generates.
function(_tasktrail_import)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "PREFIX;INCLUDE;CLANG;COMPILER;TRIPLE" "MADE_OF")
  get_filename_component(prefix "${arg_PREFIX}" ABSOLUTE)
  if(NOT arg_INCLUDE)
    set(arg_INCLUDE "${prefix}/include")
  endif()
  _tasktrail_hash(plugin_hash ${arg_MADE_OF})

  get_filename_component(runtimes "${prefix}/lib/${arg_TRIPLE}" ABSOLUTE)
  if(runtimes MATCHES "[,:]")
    # CMake would make the folder an rpath, which cannot hold these.
    add_library(tasktrail::runtime INTERFACE IMPORTED GLOBAL)
    set_property(TARGET tasktrail::runtime PROPERTY INTERFACE_LINK_OPTIONS
      LINKER:--push-state,--no-as-needed "${runtimes}/libtasktrail-by-path.so" LINKER:--pop-state)
  else()
    add_library(tasktrail::runtime SHARED IMPORTED GLOBAL)
    set_property(TARGET tasktrail::runtime PROPERTY IMPORTED_LOCATION "${runtimes}/libtasktrail.so")
  endif()
  add_library(tasktrail::runtime_static STATIC IMPORTED GLOBAL)
  set_target_properties(tasktrail::runtime_static PROPERTIES
    IMPORTED_LOCATION "${runtimes}/libtasktrail.a"
    INTERFACE_INCLUDE_DIRECTORIES "${arg_INCLUDE}")

  # Which of the two is needed depends on the program that a target ends up in.
  add_library(tasktrail::link INTERFACE IMPORTED GLOBAL)
  set_property(TARGET tasktrail::link PROPERTY INTERFACE_LINK_LIBRARIES
    "tasktrail::runtime$<$<BOOL:$<TARGET_PROPERTY:TASKTRAIL_STATIC>>:_static>")
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
                 CALL _tasktrail_mark_static_programs "${CMAKE_SOURCE_DIR}")

  set_target_properties(tasktrail::runtime PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${arg_INCLUDE}"
    TASKTRAIL_PLUGIN "${prefix}/lib/tasktrail.so"
    TASKTRAIL_PLUGIN_HASH "${plugin_hash}"
    TASKTRAIL_CLANG "${arg_CLANG}"
    TASKTRAIL_COMPILER "${arg_COMPILER}")
  add_executable(tasktrail::tasktrail IMPORTED GLOBAL)
  set_target_properties(tasktrail::tasktrail PROPERTIES
    IMPORTED_LOCATION "${prefix}/bin/tasktrail")
endfunction()

# Sets TASKTRAIL_STATIC on each program at or below a folder that is linked with
# -static, unless the project has set it.
function(_tasktrail_mark_static_programs folder)
  set(common "")
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  foreach(name EXE_LINKER_FLAGS EXE_LINKER_FLAGS_${config} CXX_FLAGS C_FLAGS)
    get_directory_property(value DIRECTORY "${folder}" DEFINITION CMAKE_${name})
    string(APPEND common " ${value}")
  endforeach()
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_property(chosen TARGET ${target} PROPERTY TASKTRAIL_STATIC SET)
    if(chosen OR NOT type STREQUAL "EXECUTABLE")
      continue()
    endif()
    set(flags "${common}")
    foreach(name LINK_OPTIONS LINK_FLAGS LINK_LIBRARIES)
      get_property(value TARGET ${target} PROPERTY ${name})
      string(APPEND flags " ${value}")
    endforeach()
    if("${flags} " MATCHES "[ ;]--?static(-pie)?[ ;]")
      set_property(TARGET ${target} PROPERTY TASKTRAIL_STATIC ON)
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(below IN LISTS folders)
    _tasktrail_mark_static_programs("${below}")
  endforeach()
endfunction()

# Hashes the files, and has CMake run again when one of them changes.
function(_tasktrail_hash result)
  set(hashes "")
  foreach(file IN LISTS ARGN)
    get_filename_component(file "${file}" ABSOLUTE)
    if(EXISTS "${file}")
      file(SHA1 "${file}" hash)
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    else()
      set(hash absent)
    endif()
    string(APPEND hashes "${hash} ")
  endforeach()
  string(SHA1 hash "${hashes}")
  string(SUBSTRING "${hash}" 0 16 hash)
  set(${result} "${hash}" PARENT_SCOPE)
endfunction()

# Finds the nearest .tasktrail at or above a folder, or gives "none". The glob
# has CMake run again when one is created or deleted on the way there.
function(_tasktrail_nearest_rules folder result)
  get_property(found GLOBAL PROPERTY "TASKTRAIL_RULES_FOR_${folder}")
  if(NOT found)
    string(REGEX REPLACE "([[*?])" "[\\1]" pattern "${folder}")
    file(GLOB found LIST_DIRECTORIES false CONFIGURE_DEPENDS "${pattern}/.tasktrail")
    get_filename_component(parent "${folder}" DIRECTORY)
    if(NOT found AND parent STREQUAL folder)
      set(found none)
    elseif(NOT found)
      _tasktrail_nearest_rules("${parent}" found)
    endif()
    set_property(GLOBAL PROPERTY "TASKTRAIL_RULES_FOR_${folder}" "${found}")
  endif()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Lists the rules files that apply to a target's sources. A generated source has
# those of the target's own folder.
function(_tasktrail_rules_of target result)
  get_target_property(home ${target} SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  # A path inside a generator expression counts, whatever its condition.
  string(REGEX REPLACE "\\$<TARGET_OBJECTS:[^>]*>" "" sources "${sources}")
  string(REGEX REPLACE "[<>:,]" ";" sources "${sources}")
  list(FILTER sources INCLUDE REGEX "\\.(c|C|cc|cpp|cxx|c\\+\\+|cppm|ixx)$")
  set(all "")
  foreach(source IN LISTS sources)
    get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${home}")
    get_filename_component(folder "${source}" DIRECTORY)
    cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${source}" generated)
    if(NOT EXISTS "${source}" OR (generated AND NOT CMAKE_BINARY_DIR STREQUAL CMAKE_SOURCE_DIR))
      set(folder "${home}")
    endif()
    _tasktrail_nearest_rules("${folder}" rules)
    list(APPEND all "${rules}")
  endforeach()
  if(NOT all)
    _tasktrail_nearest_rules("${home}" all)
  endif()
  list(REMOVE_DUPLICATES all)
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

# Runs once the whole project has been read, when the target has all its sources.
function(_tasktrail_finish target languages rules)
  if(NOT rules)
    _tasktrail_rules_of(${target} rules)
  endif()
  get_target_property(plugin tasktrail::runtime TASKTRAIL_PLUGIN)
  set(flags "-fplugin=${plugin}")

  # Unity and generated files are in the build folder, from where the plugin
  # would not find the rules by itself.
  list(LENGTH rules count)
  if(count GREATER 1)
    set_property(TARGET ${target} PROPERTY UNITY_BUILD OFF)
  elseif(NOT rules STREQUAL "none")
    list(APPEND flags "-fplugin-arg-tasktrail-rules=${rules}")
  endif()

  # A compiler cache sees only the command line and the preprocessed source.
  _tasktrail_hash(rules_hash ${rules})
  get_target_property(plugin_hash tasktrail::runtime TASKTRAIL_PLUGIN_HASH)
  list(APPEND flags "-fplugin-arg-tasktrail-stamp=${plugin_hash}-${rules_hash}")
  foreach(flag IN LISTS flags)
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
                 "$<$<COMPILE_LANGUAGE:${languages}>:${flag}>")
  endforeach()

  get_property(sources TARGET ${target} PROPERTY SOURCES)
  if(languages STREQUAL "CXX" AND sources MATCHES "\\.c(>|;|$)" AND CMAKE_C_COMPILER_LOADED)
    _tasktrail_mismatch(C problem)
    message(WARNING "The C files of '${target}' are not instrumented. ${problem}")
  endif()
endfunction()

# Says why the project's compiler for a language cannot load the plugin, if so.
function(_tasktrail_mismatch language result)
  get_target_property(major tasktrail::runtime TASKTRAIL_CLANG)
  get_target_property(compiler tasktrail::runtime TASKTRAIL_COMPILER)
  if(language STREQUAL "C")
    string(REGEX REPLACE "\\+\\+$" "" compiler "${compiler}")
  endif()
  set(actual "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
  set(problem "")
  if(NOT actual MATCHES "^Clang ${major}\\.")
    string(CONCAT problem
      "This tasktrail is a plugin for Clang ${major}, but the compiler is ${actual} "
      "(${CMAKE_${language}_COMPILER}). Configure a new build folder with\n"
      "  -DCMAKE_${language}_COMPILER=${compiler}\n")
  endif()
  set(${result} "${problem}" PARENT_SCOPE)
endfunction()

# Gives the languages to instrument, as for $<COMPILE_LANGUAGE:...>. Many C++
# projects leave their C compiler at the default, which is not an error.
function(_tasktrail_languages result)
  set(main C)
  if(CMAKE_CXX_COMPILER_LOADED)
    set(main CXX)
  endif()
  _tasktrail_mismatch(${main} problem)
  if(problem)
    message(FATAL_ERROR "${problem}")
  endif()
  _tasktrail_mismatch(C problem)
  if(problem)
    set(${result} CXX PARENT_SCOPE)
  else()
    set(${result} C,CXX PARENT_SCOPE)
  endif()
endfunction()

function(_tasktrail_instrument_one target languages rules)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "tasktrail_instrument: there is no target '${target}'.")
  endif()
  get_target_property(aliased ${target} ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
  endif()
  get_target_property(type ${target} TYPE)
  get_target_property(imported ${target} IMPORTED)
  if(imported OR type MATCHES "INTERFACE_LIBRARY|UTILITY")
    message(FATAL_ERROR
      "tasktrail_instrument: '${target}' compiles nothing. Instrument the targets that use it.")
  endif()

  get_target_property(earlier ${target} TASKTRAIL_RULES)
  if(earlier STREQUAL rules)
    return()
  elseif(NOT earlier STREQUAL "earlier-NOTFOUND")
    message(FATAL_ERROR "tasktrail_instrument: '${target}' already has other RULES.")
  endif()
  set_target_properties(${target} PROPERTIES TASKTRAIL_RULES "${rules}")

  # target_link_libraries() would clash with one of its two signatures.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES tasktrail::link)
  if(type MATCHES "STATIC_LIBRARY|OBJECT_LIBRARY")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
                 "$<LINK_ONLY:tasktrail::link>")
  endif()
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==]
    CALL _tasktrail_finish [==[${target}]==] ${languages} [==[${rules}]==])")
endfunction()

function(tasktrail_instrument)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "RULES" "")
  if(NOT arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: tasktrail_instrument(TARGET... [RULES FILE])")
  endif()
  set(rules "")
  if(DEFINED arg_RULES)
    get_filename_component(rules "${arg_RULES}" ABSOLUTE)
    if(NOT EXISTS "${rules}" OR IS_DIRECTORY "${rules}")
      message(FATAL_ERROR "tasktrail_instrument: there is no rules file ${rules}")
    endif()
  endif()
  _tasktrail_languages(languages)
  foreach(target IN LISTS arg_UNPARSED_ARGUMENTS)
    _tasktrail_instrument_one(${target} ${languages} "${rules}")
  endforeach()
endfunction()

cmake_policy(POP)

# Analyses and exports. An object library, so that the linker keeps parsers that
# register themselves.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tasktrail-parsers OBJECT ${sources})
target_link_libraries(tasktrail-parsers PUBLIC tasktrail-log ${CMAKE_DL_LIBS})

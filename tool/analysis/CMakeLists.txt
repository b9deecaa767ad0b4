# Analyses. An object library, so that the linker keeps parsers that
# register themselves.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tasktrail-analysis OBJECT ${sources})
target_link_libraries(tasktrail-analysis PUBLIC tasktrail-reader ${CMAKE_DL_LIBS})

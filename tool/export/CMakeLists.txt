# Exports. An object library, so that the linker keeps those that register
# themselves.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tasktrail-export OBJECT ${sources})
target_link_libraries(tasktrail-export PUBLIC tasktrail-analysis)

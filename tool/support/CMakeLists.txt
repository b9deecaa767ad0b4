# What the tool's parts share. Like the rules, it links no LLVM library, since
# the plugin takes those from the compiler that loads it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tasktrail-support STATIC ${sources})
target_link_libraries(tasktrail-support PUBLIC tasktrail-llvm-headers)
set_target_properties(tasktrail-support PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

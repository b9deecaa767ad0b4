add_library(tasktrail-headers INTERFACE)
target_include_directories(tasktrail-headers INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/tasktrail"
     "${PROJECT_BINARY_DIR}/include/tasktrail" SYMBOLIC)
install(DIRECTORY tasktrail DESTINATION include FILES_MATCHING PATTERN "*.h")

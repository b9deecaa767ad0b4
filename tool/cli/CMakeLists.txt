# The tasktrail command. Each subcommand's file registers itself.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(tasktrail-cli ${sources})
set_target_properties(tasktrail-cli PROPERTIES OUTPUT_NAME tasktrail)
target_link_libraries(tasktrail-cli PRIVATE tasktrail-reader tasktrail-analysis
                      tasktrail-export tasktrail-report)
# For findRulesFile() alone, which needs nothing of Clang.
target_link_libraries(tasktrail-cli PRIVATE $<TARGET_FILE:tasktrail-rules> LLVMSupport)
add_dependencies(tasktrail-cli tasktrail-rules)
target_link_options(tasktrail-cli PRIVATE LINKER:--as-needed LINKER:--gc-sections)
set_source_files_properties(Installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "TASKTRAIL_CLANGXX=\"${TASKTRAIL_CLANGXX}\";TASKTRAIL_VERSION=\"${PROJECT_VERSION}\"")
install(TARGETS tasktrail-cli RUNTIME DESTINATION bin)

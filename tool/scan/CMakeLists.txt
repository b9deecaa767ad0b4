# The program behind `tasktrail scan`. It is separate because loading Clang's
# library would slow every other command.

find_library(TASKTRAIL_CLANG_CPP
  NAMES clang-cpp "libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}"
  PATHS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)
find_package(Threads REQUIRED)

add_executable(tasktrail-scan
  Containers.cpp Database.cpp DatabaseFile.cpp Expressions.cpp Flow.cpp
  Guards.cpp Library.cpp Loops.cpp Main.cpp Origins.cpp Proposals.cpp
  Proposer.cpp Registries.cpp RuleReport.cpp RuleUses.cpp Shapes.cpp
  Signatures.cpp SourceFiles.cpp Stores.cpp Unit.cpp Words.cpp)
target_link_libraries(tasktrail-scan PRIVATE
  tasktrail-rules "${TASKTRAIL_CLANG_CPP}" LLVM Threads::Threads)
set_target_properties(tasktrail-scan PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec")
install(TARGETS tasktrail-scan RUNTIME DESTINATION libexec)

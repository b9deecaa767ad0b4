# Readers. An object library, so that the linker keeps formats that register
# themselves.
find_package(ZLIB REQUIRED)
find_package(simdjson REQUIRED)
find_library(TASKTRAIL_ZSTD zstd REQUIRED)
find_path(TASKTRAIL_ZSTD_INCLUDE zstd.h REQUIRED)

# Loading the shared LLVM takes longer than most commands do.
llvm_map_components_to_libnames(llvm_libraries support object symbolize bitreader)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tasktrail-reader OBJECT ${sources})
target_include_directories(tasktrail-reader SYSTEM PRIVATE ${TASKTRAIL_ZSTD_INCLUDE})
target_link_libraries(tasktrail-reader PUBLIC tasktrail-support ${llvm_libraries}
                      simdjson::simdjson ZLIB::ZLIB ${TASKTRAIL_ZSTD})
# The decoder stores a field and reads it back at once. Read as half of a
# vector, it cannot be forwarded from that store, and the processor stalls.
target_compile_options(tasktrail-reader PRIVATE -fno-tree-slp-vectorize)

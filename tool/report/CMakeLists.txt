# Writes the report's folder. The page's style and script are compiled in, so
# that the command needs no files beside it.
set(script_files elements.js store.js address.js search.js cells.js rows.js table.js tree.js
                 flame.js spans.js canvas.js timeline.js path.js job.js page.js)
list(TRANSFORM script_files PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/page/")
set(style_file "${CMAKE_CURRENT_SOURCE_DIR}/page/report.css")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script_files} ${style_file})

file(READ ${style_file} style)
set(script "")
foreach(file ${script_files})
  file(READ ${file} text)
  string(APPEND script "${text}")
endforeach()
configure_file(Assets.inc.in Assets.inc @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tasktrail-report OBJECT ${sources})
target_include_directories(tasktrail-report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(tasktrail-report PUBLIC tasktrail-analysis)

# Writes OUTPUT, which defines the functions of Embedded.h.

function(embed function pattern)
  file(GLOB paths "${pattern}")
  set(rows "")
  foreach(path IN LISTS paths)
    get_filename_component(name "${path}" NAME_WE)
    file(READ "${path}" text)
    string(APPEND rows "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  set(code "${code}
llvm::ArrayRef<EmbeddedFile> ${function}() {
static constexpr EmbeddedFile Files[] = {
${rows}};
return Files;
}
" PARENT_SCOPE)
endfunction()

embed(presetFiles "${PRESETS}")
embed(adapterFiles "${ADAPTERS}")
file(WRITE "${OUTPUT}" "#include \"rules/Embedded.h\"
namespace tasktrail::rules {${code}}
")

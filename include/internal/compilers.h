// Compilers that programs embed. The runtime logs which of them are loaded, and
// the reader says so if no compile site is for one.

#ifndef TASKTRAIL_COMPILERS_H
#define TASKTRAIL_COMPILERS_H

#include <string_view>

namespace tasktrail {

struct KnownCompiler {
  /// How the name of its shared library starts.
  std::string_view Library;
  std::string_view Name;
  /// How a symbol starts that shows it to be linked in, or empty.
  std::string_view Symbol;
  /// The presets' engines that time it, with blanks between them.
  std::string_view Engines;
};

/// An OpenCL driver may load LLVM for its own use.
constexpr KnownCompiler KnownCompilers[] = {
    {"libLLVM", "LLVM", "_ZN4llvm11RuntimeDyld", "orc mcjit opencl"},
    {"libluajit", "LuaJIT", "luaJIT_setmode", ""},
    {"libOpenCL", "OpenCL", "", "opencl"},
    {"libpocl", "OpenCL", "", "opencl"},
    {"libHalide", "Halide", "_ZN6Halide8Pipeline11compile_jit", ""},
    {"libgccjit", "libgccjit", "", "gccjit"},
    {"libnvrtc", "NVRTC", "nvrtcCompileProgram", "nvrtc"},
    {"libtcc", "TinyCC", "tcc_compile_string", ""},
};

/// Null if the file is no known compiler.
constexpr const KnownCompiler *compilerAt(std::string_view Path) {
  Path.remove_prefix(Path.rfind('/') + 1);
  for (const KnownCompiler &Each : KnownCompilers)
    if (Path.rfind(Each.Library, 0) == 0)
      return &Each;
  return nullptr;
}

} // namespace tasktrail

#endif

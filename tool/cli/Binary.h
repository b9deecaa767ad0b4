// What a linked file says of itself: whether it is a program, what it loads,
// and whether the plugin compiled its main.

#ifndef TASKTRAIL_CLI_BINARY_H
#define TASKTRAIL_CLI_BINARY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace tasktrail {

enum class BinaryKind : uint8_t { Other, Library, Program };

BinaryKind kindOfBinary(llvm::StringRef Path);

/// The words of a command that name programs. The one that matters may be an
/// argument of another, such as env, sudo or mpirun.
std::vector<std::string> findPrograms(llvm::ArrayRef<llvm::StringRef> Words);

/// The shared libraries that are loaded with a file, however indirectly. One
/// that the loader does not find is looked for among Known, by name.
std::vector<std::string>
loadedLibraries(llvm::StringRef Path, llvm::ArrayRef<std::string> Known = {});

/// Whether it was linked with the runtime. A stripped static link may not show.
bool hasRuntime(llvm::StringRef Path);

enum class MainHook : uint8_t { Present, Absent, Unknown };

/// Whether a program's main calls the hook that ends a dry run.
MainHook findMainHook(llvm::StringRef Program);

} // namespace tasktrail

#endif

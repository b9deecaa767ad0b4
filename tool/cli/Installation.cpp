// Finds everything relative to the executable, so a prefix can be moved.

#include "cli/Installation.h"
#include "cli/RulesStamp.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace tasktrail;

std::string tasktrail::installedPath(StringRef Relative) {
  static const std::string Program =
      sys::fs::getMainExecutable("tasktrail", nullptr);
  StringRef Prefix = sys::path::parent_path(sys::path::parent_path(Program));
  return (Prefix.rtrim('/') + "/" + Relative).str();
}

std::string tasktrail::matchingCompiler() { return TASKTRAIL_CLANGXX; }

std::string tasktrail::versionText() {
  return TASKTRAIL_VERSION ", for Clang " + std::to_string(LLVM_VERSION_MAJOR);
}

static std::vector<std::string> neverUnused(std::vector<std::string> Flags) {
  Flags.insert(Flags.begin(), "--start-no-unused-arguments");
  Flags.emplace_back("--end-no-unused-arguments");
  return Flags;
}

std::vector<std::string>
tasktrail::compileFlags(ArrayRef<std::string> RulesFiles) {
  return neverUnused({"-fplugin=" + installedPath("lib/tasktrail.so"),
                      "-I" + installedPath("include"), stampFlag(RulesFiles)});
}

std::vector<std::string> tasktrail::linkFlags() {
  // Under --as-needed, a library that precedes its users would be dropped.
  std::string Folder = installedPath("lib");
  return neverUnused({"-L" + Folder, "-Wl,-rpath," + Folder,
                      "-Wl,--push-state,--no-as-needed", "-ltasktrail",
                      "-Wl,--pop-state"});
}

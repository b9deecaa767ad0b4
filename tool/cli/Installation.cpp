// Finds everything relative to the executable, so a prefix can be moved.

#include "cli/Installation.h"
#include "cli/RulesStamp.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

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

static Expected<std::string> runtimeFolder(StringRef Target) {
  Triple Wanted(Triple::normalize(Target));
  if (Target.empty() || Wanted.getArch() == Triple(LLVM_HOST_TRIPLE).getArch())
    return installedPath("lib");
  if ((Wanted.getArch() != Triple::aarch64 &&
       Wanted.getArch() != Triple::x86_64) ||
      !Wanted.isOSLinux() || Wanted.isMusl() || Wanted.isAndroid())
    return createStringError("there is no runtime for '" + Target +
                             "'; the targets are x86_64-linux-gnu and "
                             "aarch64-linux-gnu");
  std::string Name =
      Triple::getArchTypeName(Wanted.getArch()).str() + "-linux-gnu";
  if (!sys::fs::exists(installedPath("lib/" + Name)))
    return createStringError(
        "this installation has no runtime for " + Name +
        "; install that target's C++ library, and build tasktrail with "
        "-DTASKTRAIL_TARGETS=" +
        Name);
  return installedPath("lib/" + Name);
}

Expected<std::vector<std::string>> tasktrail::linkFlags(StringRef Target,
                                                        bool Static) {
  std::string Folder;
  if (Error Failed = runtimeFolder(Target).moveInto(Folder))
    return std::move(Failed);
  // An archive that precedes its users would be passed over, and so would a
  // shared library under --as-needed.
  if (Static)
    return neverUnused(
        {"-Wl,--undefined=__tasktrail_on", "-L" + Folder, "-l:libtasktrail.a"});
  const char *Keep = "-Wl,--push-state,--no-as-needed",
             *Restore = "-Wl,--pop-state";
  // -Wl splits at a comma, and the loader splits an rpath at a colon.
  if (Folder.find_first_of(",:") != std::string::npos)
    return neverUnused(
        {Keep, "-Xlinker", Folder + "/libtasktrail-by-path.so", Restore});
  return neverUnused(
      {"-L" + Folder, "-Wl,-rpath," + Folder, Keep, "-ltasktrail", Restore});
}

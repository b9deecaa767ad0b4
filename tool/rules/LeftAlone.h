// Which files the plugin leaves alone. The plugin and `scan` both ask here.

#ifndef TASKTRAIL_RULES_LEFTALONE_H
#define TASKTRAIL_RULES_LEFTALONE_H

#include "clang/Basic/LangOptions.h"
#include "llvm/TargetParser/Triple.h"

namespace tasktrail::rules {

constexpr llvm::StringRef ModuleInterfaceReason =
    "C++20 module interfaces are not instrumented";

inline bool isForDevice(const clang::LangOptions &Language) {
  return Language.OpenCL || Language.CUDAIsDevice || Language.SYCLIsDevice ||
         Language.OpenMPIsTargetDevice;
}

/// Empty if nothing in the file's language or target is against it.
inline llvm::StringRef whyLeftAlone(const clang::LangOptions &Language,
                                    const llvm::Triple &Target) {
  if (isForDevice(Language))
    return "code for another device has no runtime to call";
  if (!Target.isArch64Bit() || !Target.isOSBinFormatELF())
    return "only 64-bit ELF targets are instrumented";
  if (Language.ObjC)
    return "Objective-C is not instrumented";
  if (Language.CPlusPlus && !Language.CPlusPlus11)
    return "C++98 is not instrumented; it takes C++11 or later";
  return "";
}

} // namespace tasktrail::rules

#endif

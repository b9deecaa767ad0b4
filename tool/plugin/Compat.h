// Everything that differs between the supported versions of Clang, 19 to 22.
//
// The functions are templates, so that this header includes none of Clang's.

#ifndef TASKTRAIL_PLUGIN_COMPAT_H
#define TASKTRAIL_PLUGIN_COMPAT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Config/llvm-config.h"

namespace tasktrail::plugin {

template <class InputFileInfo>
llvm::StringRef inputFileName(const InputFileInfo &Input) {
#if LLVM_VERSION_MAJOR >= 20
  return Input.UnresolvedImportedFilename;
#else
  return Input.Filename;
#endif
}

template <class Context, class Declaration>
auto typeOfClass(Context &Ctx, const Declaration *Class) {
#if LLVM_VERSION_MAJOR >= 22
  return Ctx.getCanonicalTagType(Class);
#else
  return Ctx.getCanonicalType(Ctx.getRecordType(Class));
#endif
}

/// Whether control at \p End, an unwinding coro.end, is in a resumption and not
/// in the coroutine's first call.
template <class Builder, class Call> auto *isResumption(Builder &B, Call *End) {
#if LLVM_VERSION_MAJOR >= 22
  return B.CreateNot(B.CreateCall(End->getModule()->getOrInsertFunction(
      "llvm.coro.is_in_ramp", B.getInt1Ty())));
#else
  (void)B;
  return End;
#endif
}

} // namespace tasktrail::plugin

#endif

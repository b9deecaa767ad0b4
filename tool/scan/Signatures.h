// What a function's name and parameters say of it, without its body.

#ifndef TASKTRAIL_SCAN_SIGNATURES_H
#define TASKTRAIL_SCAN_SIGNATURES_H

#include "scan/Library.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace tasktrail::scan {

/// Fills in Work, Keys, MayLoop, Overrides and Guesses.
void readSignature(const clang::FunctionDecl *F, Function &Known);

/// Whether the function or its class is named after registering.
bool isNamedLikeRegistry(const clang::FunctionDecl *F);

} // namespace tasktrail::scan

#endif

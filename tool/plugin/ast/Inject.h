// Compiles the prelude and the adapters into a C++ file.

#ifndef TASKTRAIL_PLUGIN_AST_INJECT_H
#define TASKTRAIL_PLUGIN_AST_INJECT_H

#include "rules/Rules.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace tasktrail::plugin {

/// Call before the main file is entered.
void injectHeaders(clang::CompilerInstance &CI,
                   std::vector<rules::Adapter> Adapters);

} // namespace tasktrail::plugin

#endif

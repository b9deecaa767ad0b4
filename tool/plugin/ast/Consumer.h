// The AST side of the plugin.

#ifndef TASKTRAIL_PLUGIN_AST_CONSUMER_H
#define TASKTRAIL_PLUGIN_AST_CONSUMER_H

#include "plugin/Plan.h"
#include "plugin/ast/Postponement.h"
#include "clang/AST/ASTConsumer.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace tasktrail::plugin {

/// The consumer fills in \p ThePlan. It must come before CodeGen's.
std::unique_ptr<clang::ASTConsumer>
createConsumer(clang::CompilerInstance &CI, std::shared_ptr<Plan> ThePlan,
               std::shared_ptr<Postponement> Bodies);

} // namespace tasktrail::plugin

#endif

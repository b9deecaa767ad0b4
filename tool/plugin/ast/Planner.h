// Works out which hooks a tagged callee gets, and builds their probes.

#ifndef TASKTRAIL_PLUGIN_AST_PLANNER_H
#define TASKTRAIL_PLUGIN_AST_PLANNER_H

#include "plugin/ast/Callees.h"
#include "plugin/ast/Holders.h"

namespace tasktrail::plugin {

/// Fills in the plan's callee number \p Index. Returns the probes to emit.
std::vector<clang::FunctionDecl *> planCallee(unsigned Index,
                                              CalleeTable &Callees,
                                              Synthesizer &Make,
                                              Holders &Refills);

} // namespace tasktrail::plugin

#endif

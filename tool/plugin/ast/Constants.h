// Finds the keys that are known at compile time, for the site table.

#ifndef TASKTRAIL_PLUGIN_AST_CONSTANTS_H
#define TASKTRAIL_PLUGIN_AST_CONSTANTS_H

#include "plugin/ast/Call.h"
#include "rules/Matcher.h"

namespace tasktrail::plugin {

/// The rule's key or stage at \p Site, if it is constant, and each constant
/// alias. A literal that is converted to a string counts as a constant.
std::vector<std::string> constantValues(const Call &Site,
                                        const rules::Match &M);

// For an element of a table.

/// Whether it only ends the table, or fills a gap: its key or all of it is
/// null.
bool isTerminator(const clang::Expr *Element, const rules::Rule &R,
                  clang::ASTContext &Ctx);
std::optional<std::string> keyOfElement(const clang::Expr *Element,
                                        const rules::Rule &R,
                                        clang::ASTContext &Ctx);
/// Whether the rule's condition holds, if that is known.
std::optional<bool> holdsForElement(const clang::Expr *Element,
                                    const rules::Rule &R,
                                    clang::ASTContext &Ctx);

} // namespace tasktrail::plugin

#endif

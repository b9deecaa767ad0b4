// The two small languages inside a rules file: names and values.

#ifndef TASKTRAIL_RULES_SYNTAX_H
#define TASKTRAIL_RULES_SYNTAX_H

#include "rules/Rules.h"
#include "llvm/Support/Error.h"

namespace tasktrail::rules {

llvm::Expected<Name> parseName(llvm::StringRef Text, Place Where);
llvm::Expected<Value> parseValue(llvm::StringRef Text, Place Where);
/// Steps from an element, as in `.name`, or the element itself, as `.`.
llvm::Expected<Value> parseElement(llvm::StringRef Text, Place Where);

} // namespace tasktrail::rules

#endif

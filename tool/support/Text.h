// Users' text on its way in from a file, and on its way out to a terminal.

#ifndef TASKTRAIL_SUPPORT_TEXT_H
#define TASKTRAIL_SUPPORT_TEXT_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <string_view>

namespace tasktrail {

/// A file's text without its byte order mark, converted if that says UTF-16.
std::string decodeText(llvm::StringRef Bytes);

/// Whether the text opens with a quote that a word processor has curled.
bool startsWithCurlyQuote(llvm::StringRef Text);

/// Spells out control characters and invalid UTF-8, as in "\x1b", but for the
/// characters in Kept.
std::string terminalSafe(std::string_view Text, std::string_view Kept = "");

} // namespace tasktrail

#endif

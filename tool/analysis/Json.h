// Values as JSON. Appending to a string is several times faster than
// llvm::json, which matters for listings of millions of rows.

#ifndef TASKTRAIL_ANALYSIS_JSON_H
#define TASKTRAIL_ANALYSIS_JSON_H

#include "tasktrail/parser.h"

namespace tasktrail {

/// With its quotes. Invalid UTF-8 becomes U+FFFD, and whatever could steer a
/// terminal is escaped.
void appendJsonString(std::string &Into, std::string_view Text);
/// The same without the quotes, for a text that is written in pieces.
void appendJsonEscaped(std::string &Into, std::string_view Text);
/// A site is an object: file, line, column, function, macro and object.
void appendJson(std::string &Into, const Value &Cell);

} // namespace tasktrail

#endif

// Values as people read them.

#ifndef TASKTRAIL_ANALYSIS_DISPLAY_H
#define TASKTRAIL_ANALYSIS_DISPLAY_H

#include "support/Text.h"
#include "tasktrail/parser.h"

namespace tasktrail {

/// As in "912 ms".
std::string displayDuration(int64_t Nanoseconds);
/// As in "1,204".
std::string displayCount(int64_t Count);
/// "file:line", or for a frame without one, "object+0x1f0".
std::string displayLocation(const records::Site &At);
/// The location, and " in " its macro or function.
std::string displaySite(const records::Site &At);
/// A frame's function, or "[object]", so that addresses with no name add up.
std::string functionOf(const records::Site &Frame);
/// Null is "-". The result is not yet safe for any medium.
std::string display(const Value &Cell, Column::Unit In);
/// As in "COMPILE WAIT" for "compile_wait_ns".
std::string displayHeading(const Column &Of);

} // namespace tasktrail

#endif

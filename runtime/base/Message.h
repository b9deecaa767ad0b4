// The runtime's lines on stderr.

#ifndef TASKTRAIL_RUNTIME_BASE_MESSAGE_H
#define TASKTRAIL_RUNTIME_BASE_MESSAGE_H

namespace tasktrail::rt {

/// Notes which file stderr is, before the program can reuse the descriptor.
void rememberStderr();

/// Prints one line, unless descriptor 2 is no longer that file.
[[gnu::cold, gnu::format(printf, 1, 2)]] void warn(const char *Format, ...);

/// warn, for a signal handler on a small stack. Line is whole, with its end.
[[gnu::cold]] void warnVerbatim(const char *Line);

/// Prints one line wherever the program's own last words are about to go.
[[gnu::cold, gnu::format(printf, 1, 2)]] void alert(const char *Format, ...);

/// The text for a negated error number.
const char *describeError(long Error);

} // namespace tasktrail::rt

#endif

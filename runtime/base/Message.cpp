// Writes to the descriptor itself, as the program may hold stdio's locks.

#include "base/Message.h"
#include "base/Signals.h"
#include "base/System.h"
#include <algorithm>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

namespace tasktrail::rt {

static FileIdentity Stderr;

void rememberStderr() { Stderr = FileIdentity::of(STDERR_FILENO); }

/// A closed pipe or a file at its size limit must not kill the program, so the
/// signal that such a write raises is taken back.
static void writeQuietly(const char *Line, size_t Size) {
  constexpr uint64_t Raised = 1 << (SIGPIPE - 1) | 1 << (SIGXFSZ - 1);
  uint64_t Before = 0;
  uint64_t Pending = 0;
  sys(SYS_rt_sigprocmask, SIG_BLOCK, &Raised, &Before, sizeof(Raised));
  sys(SYS_rt_sigpending, &Pending, sizeof(Pending));
  long Result = sys(SYS_write, STDERR_FILENO, Line, Size);
  int Signal = Result == -EPIPE ? SIGPIPE : SIGXFSZ;
  if ((Result == -EPIPE || Result == -EFBIG) && !(Pending >> (Signal - 1) & 1))
    takePendingSignal(Signal, nullptr);
  sys(SYS_rt_sigprocmask, SIG_SETMASK, &Before, nullptr, sizeof(Before));
}

void warnVerbatim(const char *Line) {
  if (Stderr.isOpenAs(STDERR_FILENO))
    writeQuietly(Line, strlen(Line));
}

[[gnu::format(printf, 1, 0)]] static void print(const char *Format,
                                                va_list Arguments) {
  KeepErrno Keep;
  char Line[1536];
  size_t Size = snprintf(Line, sizeof(Line), "tasktrail: ");
  Size += std::max(
      vsnprintf(Line + Size, sizeof(Line) - Size, Format, Arguments), 0);
  Size = std::min(Size, sizeof(Line) - 1);
  // Keys and paths may hold anything; the message stays one plain line.
  std::replace_if(
      Line, Line + Size, [](unsigned char C) { return C < ' ' || C == 0x7f; },
      '?');
  Line[Size] = '\n';
  writeQuietly(Line, Size + 1);
}

void warn(const char *Format, ...) {
  if (!Stderr.isOpenAs(STDERR_FILENO))
    return;
  va_list Arguments;
  va_start(Arguments, Format);
  print(Format, Arguments);
  va_end(Arguments);
}

void alert(const char *Format, ...) {
  va_list Arguments;
  va_start(Arguments, Format);
  print(Format, Arguments);
  va_end(Arguments);
}

const char *describeError(long Error) {
  const char *Description = strerrordesc_np(static_cast<int>(-Error));
  return Description ? Description : "unknown error";
}

} // namespace tasktrail::rt

// Writes each log's first record: the host, the options and the command line.

#include "base/Listeners.h"
#include "base/Lock.h"
#include "log/Stream.h"
#include <fcntl.h>
#include <sys/utsname.h>

namespace tasktrail::rt {

using format::ChunkKind;

/// The items are C strings, one after another.
static uint8_t *writeArguments(uint8_t *Out, const record::List &Arguments) {
  const auto *Next = static_cast<const char *>(Arguments.First);
  for (size_t Left = Arguments.Count; Left; --Left) {
    Text Argument = Text::ofCString(Next);
    Out = encodeText(Out, Argument);
    Next += Argument.Size + 1;
  }
  return Out;
}

static void logProcess() TASKTRAIL_NEEDS_LOCK {
  static char Arguments[format::MaxTextSize];
  static utsname System;
  sys(SYS_uname, &System);
  // A very small log keeps most of its room for the run.
  size_t Limit =
      std::min<size_t>(sizeof(Arguments), Process.Given.MaxSize / 32);
  // A forked child keeps its parent's, as it may have written a title over
  // them.
  static long Size;
  if (long File = Size ? -1
                       : sys(SYS_openat, AT_FDCWD, "/proc/self/cmdline",
                             O_RDONLY | O_CLOEXEC);
      File >= 0) {
    Size = std::max(sys(SYS_read, File, Arguments, Limit), 0L);
    sys(SYS_close, File);
  }
  if (Size)
    Arguments[Size - 1] = '\0';
  size_t Count = std::count(Arguments, Arguments + Size, '\0');

  Text Host = Text::ofCString(System.nodename);
  Text Given = Text::of(Process.GivenText.Data, Process.GivenText.Size, Limit);
  // A forked child gets here from inside another stream's first refill.
  Stream Own(ChunkKind::Catalog, /*Essential=*/true);
  Own.write(record::Process{
      Host, Given, {Arguments, Count, Size + Count, writeArguments}});
  Own.seal();
}
TASKTRAIL_LISTEN(LogBegun, logProcess);

} // namespace tasktrail::rt

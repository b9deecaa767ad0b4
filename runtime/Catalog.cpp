// Implements Catalog.h.

#include "Catalog.h"
#include "Modules.h"
#include "Sites.h"
#include "Stages.h"
#include "Stream.h"
#include "Unwind.h"
#include <fcntl.h>
#include <sys/utsname.h>

namespace tasktrail::rt {

using format::ChunkKind;

static Stream Definitions(ChunkKind::Catalog);
/// Apart, so that the totals have their names even in a full log.
static Stream StageNames(ChunkKind::Catalog, /*Essential=*/true);

template <class Writer>
static bool define(CatalogEntry &Entry, Stream &Into, Tag Kind, size_t Size,
                   Writer WriteFields) {
  Lock Guard;
  if (Entry.isLogged())
    return true;
  if (!Into.reserve(RecordRoom + Size))
    return false;
  {
    Record Out(Into, Kind);
    WriteFields(Out.number(Entry.Number));
  }
  Entry.LoggedIn.store(Process.LogGeneration, std::memory_order_release);
  return true;
}

static uint32_t numberOf(const Module *Entry) {
  return Entry ? Entry->Number : 0;
}

static bool logModule(Module *Entry) {
  return !Entry || Entry->isLogged() ||
         define(*Entry, Definitions, Tag::Module,
                Entry->Path.Size + Entry->BuildId.Size, [&](Record &Out) {
                  Out.text(Entry->Path).text(Entry->BuildId);
                });
}

bool logSite(Site &Entry) {
  if (Entry.isLogged())
    return true;
  size_t Size = Entry.Family->Name.Size + Entry.File.Size +
                Entry.Function.Size + Entry.Macro.Size;
  return logModule(Entry.Object) &&
         define(Entry, Definitions, Tag::Site, Size + RecordRoom,
                [&](Record &Out) {
                  Out.number(static_cast<uint8_t>(Entry.Kind))
                      .number(static_cast<uint8_t>(Entry.Policy))
                      .number(numberOf(Entry.Object))
                      .number(Entry.Line)
                      .number(Entry.Column)
                      .text(Entry.Family->Name)
                      .text(Entry.File)
                      .text(Entry.Function)
                      .text(Entry.Macro);
                });
}

bool logStage(Stage &Entry) {
  return define(Entry, StageNames, Tag::Stage, Entry.Name.Size,
                [&](Record &Out) { Out.text(Entry.Name); });
}

bool logModules(const StackFrame *Frames, size_t Count) {
  for (size_t I = 0; I != Count; ++I)
    if (!logModule(Frames[I].Object))
      return false;
  return true;
}

void writeFrames(Record &Out, const StackFrame *Frames, size_t Count) {
  Out.number(Count);
  for (size_t I = 0; I != Count; ++I)
    Out.number(numberOf(Frames[I].Object)).number(Frames[I].Address);
}

bool logStack(Stack &Entry) {
  return Entry.isLogged() ||
         (logModules(Entry.frames(), Entry.Depth) &&
          define(Entry, Definitions, Tag::Stack, framesRoom(Entry.Depth),
                 [&](Record &Out) {
                   writeFrames(Out.number(Process.Given.Callers),
                               Entry.frames(), Entry.Depth);
                 }));
}

void logProcess() {
  static char Arguments[format::MaxTextSize];
  static utsname System;
  sys(SYS_uname, &System);
  // A very small log keeps most of its room for the run.
  size_t Limit =
      std::min<size_t>(sizeof(Arguments), Process.Given.MaxSize / 32);
  long Size = 0;
  if (long File =
          sys(SYS_openat, AT_FDCWD, "/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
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
  if (!Own.reserve(RecordRoom + Host.Size + Given.Size + Size + Count))
    return;
  {
    Record Out(Own, Tag::Process);
    Out.text(Host).text(Given).number(Count);
    for (const char *Next = Arguments; Next != Arguments + Size;) {
      Text Argument = Text::ofCString(Next);
      Out.text(Argument);
      Next += Argument.Size + 1;
    }
  }
  Own.seal();
}

void sealCatalog() {
  Definitions.seal();
  StageNames.seal();
}

void forgetParentCatalog() {
  Definitions.forget();
  StageNames.forget();
}

} // namespace tasktrail::rt

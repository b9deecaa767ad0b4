// A program is called "not instrumented" only when its file shows that, and the
// folder shows no trace of a log.

#include "cli/RunOutcome.h"
#include "analysis/Sites.h"
#include "cli/Binary.h"
#include "cli/Command.h"
#include "cli/Installation.h"
#include "internal/log_folder.h"
#include "internal/log_format.h"
#include "support/Signal.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <sys/inotify.h>
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

/// What the loader exits with when a library or a symbol is missing.
constexpr int LoaderFailed = 127;

RunOutcome::RunOutcome(const RunFolder &Folder, const Options &Used,
                       ArrayRef<StringRef> Words)
    : Folder(Folder), Used(Used), Words(Words),
      Removals(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  inotify_add_watch(Removals, Folder.Absolute.c_str(),
                    IN_DELETE | IN_MOVED_FROM);
}

static void tellFirstOf(size_t Count, const Twine &First) {
  tell(First + (Count > 1 ? " (" + std::to_string(Count) + " in all)" : ""));
}

bool RunOutcome::tellUnwritten() const {
  std::vector<std::string> Notes = Folder.files();
  erase_if(Notes, [](StringRef Path) { return !errorOfLostLog(Path); });
  if (!Notes.empty())
    tellFirstOf(Notes.size(), sys::path::stem(Notes[0]) +
                                  " could not write its log in " +
                                  Folder.Shown + ": " +
                                  sys::StrError(errorOfLostLog(Notes[0])));
  return !Notes.empty();
}

bool RunOutcome::tellRemoved() const {
  if (!sys::fs::is_directory(Folder.Absolute)) {
    tell("the folder " + Folder.Shown + " was deleted or moved while " +
         Words[0] + " ran");
    return true;
  }
  std::vector<std::string> Names;
  alignas(inotify_event) char Queue[4096];
  for (ssize_t Size; (Size = read(Removals, Queue, sizeof(Queue))) > 0;)
    for (const char *At = Queue; At < Queue + Size;) {
      const auto *Event = reinterpret_cast<const inotify_event *>(At);
      StringRef Name = Event->len ? Event->name : "";
      if (Name.ends_with(format::FileExtension) && Folder.isOurs(Name))
        Names.push_back(Name.str());
      At += sizeof(inotify_event) + Event->len;
    }
  if (!Names.empty())
    tellFirstOf(Names.size(), "the log " + Folder.Shown + "/" + Names[0] +
                                  " was deleted or moved while " + Words[0] +
                                  " ran");
  return !Names.empty();
}

static std::optional<std::string> findInstrumented(ArrayRef<TableSite> Sites) {
  for (const TableSite &Each : Sites)
    if (Each.Kind != SiteKind::File)
      return std::string(Each.Path);
  return std::nullopt;
}

std::string RunOutcome::whyNoLog(const ChildResult &Result,
                                 ArrayRef<TableSite> Sites) const {
  if (Result.Status == LoaderFailed)
    return "status 127 means that a program or a library could not be loaded; "
           "if that is libtasktrail.so, it is in " +
           installedPath("lib");
  if (!Used.Ranks.empty())
    return "no process of the ranks " + std::string(Used.Ranks) + " recorded";
  std::optional<std::string> Program = findInstrumented(Sites);
  if (!Program && !Sites.empty())
    return "it has no site outside what was left alone";
  for (const std::string &Path : findPrograms(Words))
    if (!Program && hasRuntime(Path))
      return Path + " is linked with tasktrail but has no site, and nothing " +
             "that it loaded reached one; either the linker dropped the " +
             "objects that have them, which `tasktrail missing` shows, or no " +
             "rule matched, or only the link had tasktrail's flags";
  if (!Program)
    return "it is not instrumented, and nothing that it loaded or started "
           "reached a site; build it with `tasktrail flags`";
  ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(*Program);
  if (Mode && (*Mode & (sys::fs::set_uid_on_exe | sys::fs::set_gid_on_exe)))
    return *Program + " is set-uid or set-gid, and so ignores " +
           OptionsVariable;
  if (Used.Start == StartMode::Run)
    return "with start=run there is none until a task starts";
  return *Program + " is instrumented, so it ended before it reached a site, " +
         "was started without " + OptionsVariable + ", or could not reach " +
         Folder.Shown;
}

void RunOutcome::tellLosses(const ChildResult &Result) const {
  if (Result.StartError)
    return tell("cannot run " + Words[0] + ": " +
                sys::StrError(Result.StartError));
  if (Result.Signal)
    tell(Words[0] + " was ended by " + displaySignal(Result.Signal));
  SiteTables Tables;
  for (const std::string &Path : findPrograms(Words))
    consumeError(Tables.readFile(Path));
  for (const std::string &Line : describeLeftAlone(Tables.sites()))
    tell("warning: " + Line);
  bool Explained = tellUnwritten() || tellRemoved();
  bool LeftOut = Folder.Rank && !Used.Ranks.empty() &&
                 !selection::selectsNumber(
                     Used.Ranks, selection::ListKind::Numbers, *Folder.Rank);
  if (!Explained && !LeftOut && !Folder.hasLogs())
    tell(Words[0] + " wrote no log: " + whyNoLog(Result, Tables.sites()));
}

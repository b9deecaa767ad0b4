// Earlier runs are known by their logs, and runs still going by a lock on the
// folder. The ranks of one job share that lock, and each looks for its own log.

#include "cli/RunFolder.h"
#include "cli/LogSession.h"
#include "internal/log_folder.h"
#include "internal/log_format.h"
#include "internal/options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <ctime>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

/// Logs name a program's data, so they are private.
constexpr mode_t FolderMode = 0700;

/// What all ranks of this job know it by, or empty.
static std::string launcherJob() {
  std::string Job;
  // Open MPI's namespaces repeat where process ids do; its random key does not.
  for (const char *Name :
       {"OMPI_MCA_orte_precondition_transports", "PMIX_NAMESPACE", "PMI_JOBID",
        "TORCHELASTIC_RUN_ID"})
    if (StringRef Value = getenv(Name); Value != "none")
      Job += Value;
  if (StringRef Step = getenv("SLURM_STEP_ID"); Job.empty() && !Step.empty())
    Job = (StringRef(getenv("SLURM_JOB_ID")) + "." + Step).str();
  return Job;
}

static std::string timeStamp() {
  char Stamp[32];
  time_t Now = time(nullptr);
  strftime(Stamp, sizeof(Stamp), "%Y%m%d-%H%M%S", localtime(&Now));
  return Stamp;
}

Error RunFolder::resolve() {
  SmallString<256> Full;
  if (std::error_code Failed = sys::fs::real_path(Shown, Full))
    return fileError(Shown, Failed.message());
  Absolute = Full.str();
  return Error::success();
}

/// Returns why the folder is taken, or null.
Expected<const char *> RunFolder::lock() const {
  int Folder = open(Absolute.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (Folder < 0 || access(Absolute.c_str(), W_OK))
    return fileError(Shown, sys::StrError());
  // Where a file system has no locks, the logs are still looked for.
  if (flock(Folder, (Rank ? LOCK_SH : LOCK_EX) | LOCK_NB) &&
      errno == EWOULDBLOCK)
    return "another run is using it; name another folder";
  if (Made && hasLogs())
    return "it holds the logs of an earlier run";
  for (const std::string &Path : files())
    if (errorOfLostLog(Path))
      unlink(Path.c_str());
  return nullptr;
}

Error RunFolder::makeNew() {
  if (std::error_code Failed = sys::fs::create_directories(RunsFolder))
    return fileError(RunsFolder, Failed.message() + "; name a folder with -o");
  std::string Job = Rank ? launcherJob() : "";
  if (Job.empty() && Rank > 0)
    tell("this launcher does not name its job, so rank " + Twine(*Rank) +
         " gets a folder of its own; give the ranks one with -o");
  std::string Name = Job.empty()
                         ? timeStamp()
                         : "job-" + utohexstr(xxh3_64bits(Job) >> 16, true, 12);
  // A rank that wrote nothing must leave the folder to those that will.
  Disposable = Job.empty();
  Made = true;
  for (unsigned Attempt = 1;; ++Attempt) {
    Shown = (RunsFolder + "/" + Name).str();
    if (Attempt > 1)
      Shown += "-" + std::to_string(Attempt);
    if (mkdir(Shown.c_str(), FolderMode)) {
      if (errno != EEXIST)
        return fileError(Shown, sys::StrError() + "; name a folder with -o");
      if (Job.empty())
        continue;
    }
    if (Error Failed = resolve())
      return Failed;
    Expected<const char *> Taken = lock();
    if (!Taken || !*Taken)
      return Taken.takeError();
  }
}

Expected<RunFolder> RunFolder::claim(StringRef Named) {
  RunFolder Claimed;
  if (int Rank = launcherRank(); Rank >= 0)
    Claimed.Rank = Rank;
  if (Named.empty()) {
    if (Error Failed = Claimed.makeNew())
      return std::move(Failed);
    return Claimed;
  }
  Claimed.Shown = Named.str();
  if (std::error_code Failed = sys::fs::create_directories(
          Named, /*IgnoreExisting=*/true, sys::fs::perms(FolderMode)))
    return fileError(Named, Failed.message());
  if (Error Failed = Claimed.resolve())
    return std::move(Failed);
  Expected<const char *> Taken = Claimed.lock();
  if (!Taken)
    return Taken.takeError();
  if (*Taken)
    return fileError(Named, *Taken);
  Claimed.noteEarlierRuns();
  return Claimed;
}

/// A service that restarts must keep the log of its crash.
void RunFolder::noteEarlierRuns() {
  if (hasLogs())
    tell("note: " + Shown +
         " holds logs of an earlier run, which commands read together with "
         "this one's; name one file to read it alone");
  for (const std::string &Path : files())
    EarlierFiles.insert(Path);
}

bool RunFolder::isOurs(StringRef FileName) const {
  return !Rank || !FileName.contains(".rank") ||
         FileName.contains(".rank" + std::to_string(*Rank) + ".");
}

std::vector<std::string> RunFolder::files() const {
  std::vector<std::string> Paths;
  for (const std::string &Folder :
       {Absolute, Absolute + "/" + DropFolderPath}) {
    std::error_code Failed;
    for (sys::fs::directory_iterator Entry(Folder, Failed), End;
         !Failed && Entry != End; Entry.increment(Failed))
      if (isOurs(sys::path::filename(Entry->path())) &&
          !EarlierFiles.contains(Entry->path()))
        Paths.push_back(Entry->path());
  }
  return Paths;
}

bool RunFolder::hasLogs() const {
  return any_of(files(), [](StringRef Path) {
    return sys::path::filename(Path).contains(format::FileExtension);
  });
}

void RunFolder::markLatest() const {
  // A relative link still holds when the whole folder is moved.
  std::string Target = Made ? sys::path::filename(Shown).str() : Absolute;
  std::string Fresh = (LatestRun + "." + Twine(getpid())).str();
  if (!sys::fs::create_directories(RunsFolder) &&
      !symlink(Target.c_str(), Fresh.c_str()) &&
      rename(Fresh.c_str(), LatestRun.data()))
    unlink(Fresh.c_str());
}

void RunFolder::abandon() const {
  if (Disposable)
    rmdir(Absolute.c_str());
}

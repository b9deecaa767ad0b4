// Polls, since a write to a mapped file raises no event. Each round looks for
// new files, and then gives every log its turn.

#include "reader/follow/Follower.h"
#include "internal/log_folder.h"
#include "reader/follow/FollowedLog.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <sys/resource.h>

using namespace llvm;
using namespace std::chrono_literals;
using namespace tasktrail;
using namespace tasktrail::native;
using Clock = std::chrono::steady_clock;

/// A file that is no log after MadeWithin was not just being made.
constexpr auto RoundEvery = 40ms, PauseEvery = 200ms, MadeWithin = 1000ms;
constexpr size_t MostEnded = 64;

/// `run` locks its folder. To try that lock would turn a new run away.
static bool isLockedByRun(StringRef Folder) {
  sys::fs::UniqueID Id;
  auto Locks = MemoryBuffer::getFileAsStream("/proc/locks");
  if (!Locks || sys::fs::getUniqueID(Folder, Id))
    return false;
  std::string Inode = ":" + utostr(Id.getFile()) + " ";
  return any_of(split((*Locks)->getBuffer(), '\n'), [&](StringRef Line) {
    return Line.contains(" FLOCK ") && Line.contains(Inode);
  });
}

namespace {

class Follower {
public:
  Follower(StringRef Path, Sink &Into)
      : Path(Path), IsFolder(sys::fs::is_directory(Path)), Into(Into) {}
  Error run(FollowerWait Wait, bool Forever);

private:
  struct KnownFile {
    Clock::time_point FirstSeen = Clock::now();
    /// It has been opened, or given up.
    bool Settled = false;
    uint64_t Listing = 0;
    format::LogIdentity Identity = {};
    uint64_t StartTicks = 0;
  };

  std::vector<std::string> listFiles() const;
  Error open(StringRef Name, KnownFile &File);
  void findLogs();
  void placeSelection();
  void finish(FollowedLog &Log);
  void pause(bool CaughtUp);

  std::string Path;
  bool IsFolder;
  Sink &Into;
  StringMap<KnownFile> Files;
  uint64_t Listings = 0;
  std::vector<std::unique_ptr<FollowedLog>> Logs, Ended;
  std::string FirstFailure;
  bool Unsettled = false;
};

} // namespace

std::vector<std::string> Follower::listFiles() const {
  if (!IsFolder)
    return {Path};
  std::vector<std::string> Names;
  for (const std::string &Folder : {Path + "/" + DropFolderPath, Path}) {
    std::error_code Failed;
    for (sys::fs::directory_iterator Entry(Folder, Failed, false), End;
         !Failed && Entry != End; Entry.increment(Failed))
      if (sys::path::filename(Entry->path()).contains(format::FileExtension))
        Names.push_back(Entry->path());
  }
  return Names;
}

Error Follower::open(StringRef Name, KnownFile &File) {
  Expected<std::unique_ptr<Input>> Opened = Input::open(Name);
  if (!Opened)
    return Opened.takeError();
  format::FileHeader Header = {};
  StringRef Start(
      reinterpret_cast<char *>(&Header),
      (*Opened)->read(0, reinterpret_cast<char *>(&Header), sizeof(Header)));
  bool IsLog = startsLikeLog(Start);
  bool IsBegun = Start.empty() || (IsLog && (Start.size() < sizeof(Header) ||
                                             (*Opened)->size() < Header.End));
  if (IsBegun && Name != "-" && Clock::now() - File.FirstSeen < MadeWithin) {
    File.Settled = false;
    return Error::success();
  }
  if (!IsLog)
    return fileError((*Opened)->name(),
                     "not a tasktrail log, so it cannot be followed");
  auto Log = std::make_unique<FollowedLog>(std::move(*Opened), Into);
  if (Error Failed = Log->open())
    return Failed;
  // It may be a copy, or have been moved.
  bool IsNew = none_of(Files, [&](const auto &Each) {
    return Each.second.Identity.Id == Header.Identity.Id;
  });
  File.Identity = Header.Identity;
  File.StartTicks = Header.StartTicks;
  if (IsNew &&
      Into.selects(Header.Rank < 0 ? std::nullopt : std::optional(Header.Rank)))
    Logs.push_back(std::move(Log));
  return Error::success();
}

void Follower::findLogs() {
  ++Listings;
  Unsettled = false;
  size_t Known = Logs.size();
  for (StringRef Name : listFiles()) {
    KnownFile &File = Files[Name];
    File.Listing = Listings;
    if (std::exchange(File.Settled, true))
      continue;
    // To open a FIFO would wait for a writer.
    if (IsFolder && !sys::fs::is_regular_file(Name))
      continue;
    if (Error Failed = open(Name, File)) {
      std::string Cause = toString(std::move(Failed));
      if (IsFolder)
        Into.problem(nullptr, "unreadable_file", Cause);
      if (FirstFailure.empty())
        FirstFailure = Cause;
    }
    Unsettled |= !File.Settled;
  }
  for (auto Each = Files.begin(); Each != Files.end();)
    if (auto File = Each++; File->second.Listing != Listings)
      Files.erase(File);
  std::sort(Logs.begin() + Known, Logs.end(), [](const auto &A, const auto &B) {
    return std::tie(A->header().Rank, A->header().StartUnixNs) <
           std::tie(B->header().Rank, B->header().StartUnixNs);
  });
}

/// --seconds and --last count from the logs as they are when following begins.
void Follower::placeSelection() {
  Selection *Chosen = Into.Chosen;
  if (!Chosen || !Chosen->byTime() || Chosen->RunStartUnixNs)
    return;
  for (const auto &Log : Logs) {
    Chosen->RunStartUnixNs = std::min(
        Chosen->RunStartUnixNs.value_or(UINT64_MAX), Log->header().StartUnixNs);
    Chosen->RunEndUnixNs = std::max(Chosen->RunEndUnixNs, Log->endUnixNs());
  }
}

void Follower::finish(FollowedLog &Log) {
  const format::FileHeader &Header = Log.header();
  Log.finish(Header.Identity.ProcessId && any_of(Files, [&](const auto &Each) {
               return Each.second.Identity.ProcessId ==
                          Header.Identity.ProcessId &&
                      Each.second.StartTicks > Header.StartTicks;
             }));
}

void Follower::pause(bool CaughtUp) {
  for (const auto &Log : Logs)
    if (Log)
      Log->deliverMoment();
  Into.channel<Pause>()({CaughtUp});
  Ended.clear();
}

Error Follower::run(FollowerWait Wait, bool Forever) {
  Clock::time_point NextPause;
  for (bool WasIdle = false;;) {
    Clock::time_point NextRound = Clock::now() + RoundEvery;
    findLogs();
    placeSelection();
    bool Idle = !Forever && Logs.empty() && !Unsettled &&
                !(IsFolder && isLockedByRun(Path));
    // A log may have been made between the listing and the look at the lock.
    if (std::exchange(WasIdle, Idle) && Idle)
      break;
    for (std::unique_ptr<FollowedLog> &Log : Logs) {
      bool GoOn = true;
      do
        GoOn = Log->readRound([&] { return Wait(0ms); });
      while (GoOn && Log->isEnding());
      if (!GoOn) {
        Into.channel<Pause>()({/*CaughtUp=*/false});
        return Error::success();
      }
      if (Log->isOver()) {
        finish(*Log);
        Ended.push_back(std::move(Log));
      }
      // A folder may hold very many logs that have ended.
      if (Ended.size() == MostEnded)
        pause(/*CaughtUp=*/false);
    }
    erase(Logs, nullptr);
    if (Clock::now() >= NextPause) {
      pause(/*CaughtUp=*/true);
      NextPause = Clock::now() + PauseEvery;
    }
    auto Left =
        std::chrono::ceil<std::chrono::milliseconds>(NextRound - Clock::now());
    if (!Idle && !Wait(std::max(Left, 1ms)))
      break;
  }
  for (const auto &Log : Logs)
    finish(*Log);
  Into.channel<Pause>()({});
  if (Into.processes())
    return Error::success();
  if (!FirstFailure.empty())
    return createStringError(inconvertibleErrorCode(), FirstFailure);
  if (Into.OnlyRank && !Files.empty())
    return fileError(Path, "no process has rank " + Twine(*Into.OnlyRank));
  return fileError(Path, "the folder holds no tasktrail log");
}

Error tasktrail::followLog(StringRef Path, Sink &Into, FollowerWait Wait,
                           bool Forever) {
  // Each log stays open.
  if (rlimit Files; !getrlimit(RLIMIT_NOFILE, &Files)) {
    Files.rlim_cur = Files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &Files);
  }
  // `latest` may be pointed at another run.
  SmallString<256> Real;
  if (sys::fs::is_symlink_file(Path) && !sys::fs::real_path(Path, Real))
    Path = Real;
  return Follower(Path, Into).run(Wait, Forever);
}

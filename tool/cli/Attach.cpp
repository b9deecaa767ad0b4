// tasktrail attach and detach: start and end recording in a running process.

#include "cli/OptionFlags.h"
#include "cli/RemoteRuntime.h"
#include "cli/RunFolder.h"
#include "cli/SelectionFlags.h"
#include "internal/options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <csignal>
#include <map>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;
using namespace std::chrono_literals;
using Status = RemoteRuntime::Status;

constexpr char StuckInHook[] =
    "has a thread that does not leave a hook, so nothing has changed";

static Expected<uint32_t> pidOperand(const Arguments &Given) {
  uint32_t Pid = 0;
  if (Given.Operands[0].getAsInteger(10, Pid) || !Pid)
    return usageError("'" + Given.Operands[0] + "' is no process id");
  return Pid;
}

/// The last number on a line of /proc/PID/status.
static std::optional<uint32_t> statusField(uint32_t Pid, StringRef Name) {
  auto Text = MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/status");
  for (StringRef Line : split(Text ? (*Text)->getBuffer() : "", '\n'))
    if (uint32_t Value; Line.starts_with(Name) &&
                        !Line.rsplit('\t').second.getAsInteger(10, Value))
      return Value;
  return std::nullopt;
}

/// The process makes its log itself, as its own user and in its own mounts.
static Error shareFolder(uint32_t Pid, const RunFolder &Folder, bool Made) {
  if (!sys::fs::equivalent(Folder.Absolute,
                           "/proc/" + Twine(Pid) + "/root" + Folder.Absolute))
    return processError(Pid, "does not see " + Folder.Absolute +
                                 ", as in a container or with PrivateTmp; name "
                                 "a folder that has one path for both of you");
  uint32_t User = statusField(Pid, "Uid:").value_or(0);
  if (!User || User == geteuid())
    return Error::success();
  bool HandedOver = Made && !lchown(Folder.Absolute.c_str(), User, -1);
  // Its groups are not looked up, so a group's rights count as its own.
  mode_t Needed = HandedOver ? S_IXOTH : S_IXOTH | S_IWOTH;
  for (StringRef Path = Folder.Absolute; !Path.empty();
       Path = sys::path::parent_path(Path), Needed = S_IXOTH)
    if (struct stat Facts;
        !stat(Path.str().c_str(), &Facts) && Facts.st_uid != User &&
        ((Facts.st_mode | Facts.st_mode >> 3) & Needed) != Needed)
      return processError(Pid, "runs as user " + Twine(User) + ", to whom " +
                                   Path + " is closed; name another folder");
  return Error::success();
}

static std::vector<uint32_t> descendantsOf(uint32_t Pid) {
  std::map<uint32_t, std::vector<uint32_t>> Children;
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry("/proc", Failed), End;
       !Failed && Entry != End; Entry.increment(Failed))
    if (uint32_t Each;
        !sys::path::filename(Entry->path()).getAsInteger(10, Each))
      Children[statusField(Each, "PPid:").value_or(0)].push_back(Each);
  std::vector<uint32_t> Found = std::exchange(Children[Pid], {});
  for (size_t Next = 0; Next != Found.size(); ++Next)
    append_range(Found, std::exchange(Children[Found[Next]], {}));
  return Found;
}

/// Children that were forked while it was attached have been recording too.
static void detachDescendants(uint32_t Pid, uint32_t Attachment) {
  for (uint32_t Child : descendantsOf(Pid)) {
    auto Runtime = expectedToOptional(RemoteRuntime::open(Child));
    std::optional<Status> Now = Runtime ? (*Runtime)->status() : std::nullopt;
    if (Now && Now->Attachment == Attachment)
      consumeError((*Runtime)->ask("", 0));
  }
}

static Expected<int> stopRecording(uint32_t Pid, RemoteRuntime &Runtime,
                                   const Status &Before) {
  if (Error Failed = Runtime.ask("", 0))
    return std::move(Failed);
  std::optional<Status> After = Runtime.awaitAnswer(500ms);
  if (Before.Attachment)
    detachDescendants(Pid, Before.Attachment);
  if (After && !After->isAsked() && After->GaveUp)
    return processError(Pid, StuckInHook);
  if (Before.isAsked())
    tell("process " + Twine(Pid) + " reached no site, so it wrote no log");
  else if (Before.State == ControlState::Failed)
    return processError(Pid, "could not write its log; its stderr says why");
  return ExitDone;
}

/// Until the time is up, a signal ends the wait, or the attachment is over.
static Expected<int> detachLater(uint32_t Pid, uint32_t Attachment, uint64_t Ns,
                                 const sigset_t &Stoppers) {
  using namespace std::chrono;
  auto Start = steady_clock::now();
  for (bool Last = false;;) {
    auto Runtime = expectedToOptional(RemoteRuntime::open(Pid));
    std::optional<Status> Now = Runtime ? (*Runtime)->status() : std::nullopt;
    if (!Now || Now->Attachment != Attachment) {
      tell("process " + Twine(Pid) + (Now ? " was detached" : " has ended"));
      return ExitDone;
    }
    uint64_t Passed = nanoseconds(steady_clock::now() - Start).count();
    if (Last || Passed >= Ns)
      return stopRecording(Pid, **Runtime, *Now);
    Runtime.reset();
    timespec Nap = {0, long(std::min<uint64_t>(Ns - Passed, 500'000'000))};
    Last = sigtimedwait(&Stoppers, nullptr, &Nap) > 0;
  }
}

static Error startRecording(uint32_t Pid, RemoteRuntime &Runtime,
                            StringRef Options, uint32_t Attachment) {
  if (Error Failed = Runtime.ask(Options, Attachment))
    return Failed;
  std::optional<Status> After = Runtime.awaitAnswer(100ms);
  if (!After || After->isAsked() || After->State == ControlState::Recording)
    return Error::success();
  if (After->GaveUp)
    return processError(Pid, StuckInHook);
  // Its hooks must not stay on for nothing.
  consumeError(Runtime.ask("", 0));
  return processError(Pid, "could not write its log; its stderr says why");
}

static Expected<int> attach(const Arguments &Given) {
  Expected<uint32_t> Pid = pidOperand(Given);
  if (!Pid)
    return Pid.takeError();
  Expected<std::optional<uint64_t>> ForNs = duration(Given, "for");
  if (!ForNs)
    return ForNs.takeError();
  Expected<std::string> Text = optionsText(Given);
  if (!Text)
    return Text.takeError();
  if (Given.value("dir") == "")
    return usageError("-o needs the name of a folder");

  auto Runtime = RemoteRuntime::open(*Pid);
  if (!Runtime)
    return Runtime.takeError();
  if (std::optional<Status> Now = (*Runtime)->status(); Now && Now->records())
    return processError(*Pid, "is recording already; `tasktrail detach " +
                                  Twine(*Pid) + "` ends that");
  StringRef Named = Given.value("dir").value_or("");
  bool Made = !sys::fs::exists(Named);
  Expected<RunFolder> Folder = RunFolder::claim(Named);
  if (!Folder)
    return Folder.takeError();
  for (auto [Name, Value] : {std::pair("start", "now"), {"dry_run", "0"}})
    appendOption(*Text, Name, Value);
  appendOption(*Text, "dir", Folder->Absolute);

  sigset_t Stoppers;
  sigemptyset(&Stoppers);
  for (int Signal : {SIGINT, SIGTERM, SIGHUP})
    sigaddset(&Stoppers, Signal);
  sigprocmask(SIG_BLOCK, &Stoppers, nullptr);
  uint32_t Attachment = sys::Process::GetRandomNumber() | 1;
  Error Failed = shareFolder(*Pid, *Folder, Made);
  if (Failed || (Failed = startRecording(*Pid, **Runtime, *Text, Attachment))) {
    if (Made)
      rmdir(Folder->Absolute.c_str());
    return std::move(Failed);
  }
  Runtime->reset();
  Folder->markLatest();
  if (Named.empty())
    tell("the log is in " + Folder->Shown + "; try `tasktrail summary`");
  return *ForNs ? detachLater(*Pid, Attachment, **ForNs, Stoppers) : ExitDone;
}

static Expected<int> detach(const Arguments &Given) {
  Expected<uint32_t> Pid = pidOperand(Given);
  if (!Pid)
    return Pid.takeError();
  auto Runtime = RemoteRuntime::open(*Pid);
  if (!Runtime)
    return Runtime.takeError();
  std::optional<Status> Now = (*Runtime)->status();
  if (!Now || !(Now->records() ||
                (!Now->isAsked() && Now->State == ControlState::Failed)))
    return processError(*Pid, "is not recording");
  return stopRecording(*Pid, **Runtime, *Now);
}

static std::vector<Flag> attachFlags() {
  std::vector<Flag> Flags = optionFlags();
  erase_if(Flags, [](const Flag &Each) {
    return is_contained({"start", "dry-run", "ranks"}, Each.Name);
  });
  Flags.insert(
      Flags.begin() + 1,
      {"for", "DURATION", "Wait this long, or for Ctrl-C, and detach"});
  return Flags;
}

static const Registered<Command>
    Attach({"attach", "PID", "Start recording in a running process",
            "tasktrail attach $(pidof engine) -o logs --for=30s", attachFlags(),
            attach});

static const Registered<Command> Detach({"detach",
                                         "PID",
                                         "End recording in a running process",
                                         "tasktrail detach $(pidof engine)",
                                         {},
                                         detach});

// Everything goes through one descriptor for /proc/PID/mem, which the kernel
// gives only to those who may trace the process. It stays bound to that address
// space, so a write cannot reach a later program or owner of the same id.

#include "cli/RemoteRuntime.h"
#include "reader/SiteTables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <cinttypes>
#include <fcntl.h>
#include <set>
#include <sys/file.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;
using Block64 = ControlBlock<uint64_t>;

/// A line of /proc/PID/maps.
struct RemoteRuntime::Mapping {
  uint64_t Start = 0, End = 0, Offset = 0, Inode = 0;
  char Access[5] = {};
  std::string Path;

  bool parse(const std::string &Line) {
    int PathAt = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
    if (sscanf(Line.c_str(),
               "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %*s %" SCNu64 " %n",
               &Start, &End, Access, &Offset, &Inode, &PathAt) != 5)
      return false;
    Path = Line.substr(PathAt);
    return true;
  }
};

Error tasktrail::processError(uint32_t Pid, const Twine &Cause) {
  return createStringError(inconvertibleErrorCode(),
                           "process " + Twine(Pid) + " " + Cause);
}

static std::string procFile(uint32_t Pid, StringRef Name) {
  return ("/proc/" + Twine(Pid) + "/" + Name).str();
}

Expected<std::unique_ptr<RemoteRuntime>> RemoteRuntime::open(uint32_t Pid) {
  int Memory = ::open(procFile(Pid, "mem").c_str(), O_RDWR | O_CLOEXEC);
  if (Memory < 0 && (errno == ENOENT || errno == ESRCH))
    return processError(Pid, "is not running");
  if (Memory < 0)
    return processError(
        Pid, "may not be traced (" + sys::StrError() +
                 "); that takes root, or its own user where "
                 "kernel.yama.ptrace_scope is 0 and the process is dumpable");
  std::unique_ptr<RemoteRuntime> Opened(new RemoteRuntime(Pid, Memory));
  sys::RetryAfterSignal(-1, ::flock, Memory, LOCK_EX);
  if (Error Failed = Opened->findBlock())
    return std::move(Failed);
  return std::move(Opened);
}

RemoteRuntime::~RemoteRuntime() { close(Memory); }

bool RemoteRuntime::read(uint64_t Address, void *Into, size_t Size) const {
  return pread(Memory, Into, Size, off_t(Address)) == ssize_t(Size);
}

bool RemoteRuntime::write(uint64_t Address, const void *From,
                          size_t Size) const {
  return pwrite(Memory, From, Size, off_t(Address)) == ssize_t(Size);
}

std::optional<std::pair<uint64_t, uint32_t>>
RemoteRuntime::followNote(uint64_t Start) const {
  using namespace ELF;
  Elf64_Ehdr File;
  if (!read(Start, &File, sizeof(File)) || !File.checkMagic() ||
      File.getFileClass() != ELFCLASS64)
    return std::nullopt;
  std::vector<Elf64_Phdr> Parts(File.e_phnum);
  if (!read(Start + File.e_phoff, Parts.data(),
            Parts.size() * sizeof(Parts[0])))
    return std::nullopt;
  auto First = find_if(
      Parts, [](const Elf64_Phdr &Each) { return Each.p_type == PT_LOAD; });
  if (First == Parts.end())
    return std::nullopt;
  uint64_t Bias = Start - (First->p_vaddr - First->p_offset);
  for (const Elf64_Phdr &Part : Parts) {
    uint64_t Step = Part.p_align == 8 ? 8 : 4;
    uint64_t At = Bias + Part.p_vaddr;
    uint64_t End = At + std::min<uint64_t>(Part.p_memsz, 1 << 20);
    for (Elf64_Nhdr Note;
         Part.p_type == PT_NOTE && At < End && read(At, &Note, sizeof(Note));) {
      uint64_t NameAt = At + sizeof(Note);
      uint64_t Content = alignTo(NameAt + Note.n_namesz, Step);
      At = alignTo(Content + Note.n_descsz, Step);
      char Name[sizeof(TASKTRAIL_CONTROL_NOTE)];
      uint64_t Distance;
      if (Note.n_namesz == sizeof(Name) && read(NameAt, Name, sizeof(Name)) &&
          !std::memcmp(Name, TASKTRAIL_CONTROL_NOTE, sizeof(Name)) &&
          read(Content, &Distance, sizeof(Distance)))
        return std::pair(Content + Distance, Note.n_type);
    }
  }
  return std::nullopt;
}

static bool hasSites(const std::string &Program) {
  SiteTables Tables;
  consumeError(Tables.readFile(Program));
  return !Tables.sites().empty();
}

Error RemoteRuntime::findBlock() {
  auto Text = MemoryBuffer::getFileAsStream(procFile(Pid, "maps"));
  if (!Text)
    return processError(Pid, "cannot be read: " + Text.getError().message());
  std::vector<Mapping> Mappings;
  for (StringRef Line : split((*Text)->getBuffer(), '\n'))
    if (Mapping Parsed; Parsed.parse(Line.str()))
      Mappings.push_back(std::move(Parsed));
  if (Mappings.empty())
    return processError(Pid, "is not running");
  auto IsWritable = [&](uint64_t Address, uint64_t OfInode = 0) {
    return any_of(Mappings, [&](const Mapping &Each) {
      return Each.Start <= Address && Address < Each.End &&
             Each.Access[1] == 'w' && (!OfInode || Each.Inode == OfInode);
    });
  };

  // Only files with code are read, since reading a device may have effects.
  std::set<std::string> Unread;
  for (const Mapping &Each : Mappings)
    if (Each.Inode && Each.Access[2] == 'x')
      Unread.insert(Each.Path);
  bool HasLibrary = false;
  for (const Mapping &Each : Mappings) {
    if (Each.Offset || !Unread.erase(Each.Path))
      continue;
    HasLibrary |= sys::path::filename(Each.Path).starts_with("libtasktrail");
    auto Found = followNote(Each.Start);
    if (!Found)
      continue;
    if (Found->second != TASKTRAIL_CONTROL_VERSION)
      return processError(Pid, "has the runtime of another release, " +
                                   Each.Path + "; use that one's tasktrail");
    if (std::exchange(Block, Found->first))
      return processError(Pid, "has two copies of the runtime; link all its "
                               "parts with the shared one");
    std::optional<Status> Now = status();
    if (!Now || !IsWritable(Block, Each.Inode) || !IsWritable(Now->On) ||
        !IsWritable(Now->Gate))
      return processError(Pid, "is still loading its runtime; try again");
  }
  if (Block)
    return Error::success();
  if (HasLibrary || hasSites(procFile(Pid, "exe")))
    return processError(Pid, "has an older runtime, which cannot be attached "
                             "to; start it again with this release's");
  return processError(Pid, "is not instrumented; build it with `tasktrail "
                           "flags`, and start it again");
}

std::optional<RemoteRuntime::Status> RemoteRuntime::status() const {
  Status Read;
  // The answer is stored last, so what it covers must be read after it.
  uint8_t Answered;
  if (!read(Block + offsetof(Block64, Answered), &Answered, 1) ||
      !read(Block, &Read, sizeof(Block64)))
    return std::nullopt;
  Read.Answered = Answered;
  std::end(Read.Options)[-1] = '\0';
  return Read;
}

Error RemoteRuntime::ask(StringRef Options, uint32_t Attachment) {
  std::string Text = Options.str();
  if (Text.size() >= sizeof(Block64::Options))
    return createStringError(inconvertibleErrorCode(),
                             "the options and the folder's path may take " +
                                 Twine(sizeof(Block64::Options) - 1) +
                                 " bytes, and these take " +
                                 Twine(Text.size()));
  std::optional<Status> Now = status();
  if (!Now)
    return processError(Pid, "has ended");
  uint8_t Writing = Now->Asked | 1, Asked = Writing + 1;
  if (Asked == Now->Answered)
    Asked += 2;
  const char Shut[Block64::GateSize] = {}, On = 1;
  if (write(Block + offsetof(Block64, Asked), &Writing, 1) &&
      write(Block + offsetof(Block64, Options), Text.c_str(),
            Text.size() + 1) &&
      write(Block + offsetof(Block64, Attachment), &Attachment,
            sizeof(Attachment)) &&
      write(Block + offsetof(Block64, Asked), &Asked, 1) &&
      write(Now->Gate, Shut, sizeof(Shut)) &&
      (Text.empty() || write(Now->On, &On, 1)))
    return Error::success();
  return processError(Pid, status() ? "cannot be written to" : "has ended");
}

std::optional<RemoteRuntime::Status>
RemoteRuntime::awaitAnswer(std::chrono::milliseconds Patience) const {
  using namespace std::chrono;
  auto Deadline = steady_clock::now() + Patience;
  for (;; std::this_thread::sleep_for(1ms))
    if (std::optional<Status> Now = status();
        !Now || !Now->isAsked() || steady_clock::now() >= Deadline)
      return Now;
}

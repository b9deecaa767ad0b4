// A process is taken to be running only if it has this very file mapped. Its id
// alone would also fit a copy of the log, another host, or a later process.

#include "reader/native/Ending.h"
#include "reader/UnixTime.h"
#include "support/Signal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <fstream>

using namespace llvm;
using namespace tasktrail;
using format::FileHeader;

constexpr size_t DeathStart = offsetof(FileHeader, DeathUnixNs);
constexpr size_t DeathSize = offsetof(FileHeader, DeathChecksum) - DeathStart;

static uint32_t checksumOfDeath(const FileHeader &Header) {
  return format::crc32c(&Header.DeathUnixNs, DeathSize);
}

/// Device numbers are left out, as a layered file system has two for a file.
static bool hasMapped(uint32_t Pid, StringRef Path) {
  sys::fs::UniqueID File;
  SmallString<256> Real;
  if (sys::fs::getUniqueID(Path, File) || sys::fs::real_path(Path, Real))
    return false;
  auto Maps = MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/maps");
  std::string Inode = " " + utostr(File.getFile()) + " ";
  return Maps && any_of(split((*Maps)->getBuffer(), '\n'), [&](StringRef Line) {
           return Line.ends_with(sys::path::filename(Real)) &&
                  Line.contains(Inode);
         });
}

void native::findEnding(ChunkFile &File, records::Process &Described) {
  const FileHeader &Header = File.header();
  if (File.ended() || File.isSnapshot() || !Header.StartUnixNs)
    return;
  if (Header.DeathUnixNs && Header.DeathChecksum == checksumOfDeath(Header)) {
    Described.DeathSignal = Header.DeathSignal;
    File.endAt(Header.DeathUnixNs);
  } else if (hasMapped(Header.Pid, Described.Path)) {
    Described.Live = true;
    File.endAt(unixNow());
  }
}

static std::string fateOf(const records::Process &Proc, bool Format1) {
  std::string Unknown = "did not end cleanly, or is still running";
  // Such a log exports as it did in the release that wrote it.
  if (Format1)
    return Unknown;
  if (!Proc.isEndKnown())
    return Unknown + "; unfinished work is timed only up to its last record";
  if (Proc.Live)
    return "is still running";
  if (int Signal = Proc.DeathSignal.value_or(0))
    return "was ended by " + displaySignal(Signal);
  return "exited without running its libraries' destructors, as `_exit` does, "
         "or `exit` while they load; that loses no finished record";
}

void native::reportUncleanExit(ChunkFile &File, const records::Process &Proc) {
  if (File.isLeftOpen())
    File.problem(UncleanExit, "process " + Twine(Proc.Pid) + " " +
                                  fateOf(Proc, File.format1()));
}

void native::noteDeath(ArrayRef<std::string> Paths, uint32_t Pid, int Signal) {
  uint64_t Now = unixNow();
  // A process has a log for each program that it has run, and the earlier ones
  // ended at an exec.
  FileHeader Latest = {};
  std::string LatestPath;
  for (const std::string &Path : Paths) {
    FileHeader Header;
    if (StringRef(Path).ends_with(format::FileExtension) &&
        sys::fs::is_regular_file(Path) &&
        std::ifstream(Path).read(reinterpret_cast<char *>(&Header),
                                 sizeof(Header)) &&
        Header.Pid == Pid && Header.StartUnixNs > Latest.StartUnixNs) {
      Latest = Header;
      LatestPath = Path;
    }
  }
  if (Latest.Version != format::Version || Latest.Flags & format::HeaderEnded)
    return;
  Latest.DeathUnixNs = Now;
  Latest.DeathSignal = Signal;
  Latest.DeathChecksum = checksumOfDeath(Latest);
  // If this fails, the log's times are shown as lower bounds.
  std::fstream(LatestPath)
      .seekp(DeathStart)
      .write(reinterpret_cast<char *>(&Latest) + DeathStart,
             DeathSize + sizeof(Latest.DeathChecksum));
}

// The log's file: its name, its descriptor and its space on the disk.
//
// The program may close any descriptor and reuse the number, so ours is checked
// before each use, and the file is opened again by name if it has gone.

#ifndef TASKTRAIL_RUNTIME_LOG_LOGFILE_H
#define TASKTRAIL_RUNTIME_LOG_LOGFILE_H

#include "base/Lock.h"
#include "base/System.h"
#include <fcntl.h>
#include <limits.h>
#include <string_view>
#include <sys/uio.h>

namespace tasktrail::rt {

/// Functions that return a long give a negated error number on failure.
class LogFile {
public:
  /// The failure once the file has been cut short, which has been reported.
  static constexpr long Truncated = -ECANCELED;

  /// Fixes the folder now, before the program can change directory.
  void chooseFolder(std::string_view Folder);

  /// Makes the folder, and in it a file that did not exist.
  long create(int32_t Rank) TASKTRAIL_NEEDS_LOCK;
  /// For a file that could not be made or begun: removes it, and leaves a note
  /// of the error in its place. Returns whether there is a note.
  bool giveUp(long Error) TASKTRAIL_NEEDS_LOCK;
  /// Drops the descriptor that a parent process passed on.
  void forget() TASKTRAIL_NEEDS_LOCK;

  /// Writes a new file's first bytes, and updates size() even if it fails.
  long write(iovec *Parts, int Count);
  /// Grows to at least Needed bytes, and to Wanted if it can. The blocks are
  /// allocated now, since a full disk found through the mapping is a SIGBUS.
  long reserve(uint64_t Needed, uint64_t Wanted);
  void trim(uint64_t NewSize);
  /// Maps part of the file over the pages at Address.
  long map(void *Address, uint64_t Offset,
           uint64_t Length) TASKTRAIL_NEEDS_LOCK;

  uint64_t size() const { return Size; }
  /// The file, or the folder until there is a file.
  const char *path() const { return Path; }

private:
  /// The file, as from Base.
  const char *name() const {
    return Base == AT_FDCWD ? Path : Path + FolderLength + 1;
  }
  long createAt(int Folder, char *StemEnd);
  long open(int Flags);
  void reopen();
  long descriptor();
  long growTo(uint64_t NewSize);

  char Path[PATH_MAX] = {};
  /// 0 if the folder's name is too long.
  size_t FolderLength = 0;
  /// The drop folder, if the file is there.
  int Base = AT_FDCWD;
  long Descriptor = 0;
  FileIdentity Identity;
  uint64_t Size = 0;
};

} // namespace tasktrail::rt

#endif

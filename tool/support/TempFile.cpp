// Uses pread and pwrite, not a mapping: a full disk is then an error instead of
// a SIGBUS, and the file's pages do not count as the tool's memory.

#include "support/TempFile.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <cstring>
#include <string>
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

[[noreturn]] static void fail(const std::string &Cause) {
  SmallString<128> Folder;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Folder);
  throw TempFileError(Folder.str().str() + ": cannot use a temporary file: " +
                      Cause + "; set TMPDIR to a writable folder with room");
}

TempFile::~TempFile() {
  if (File >= 0)
    close(File);
}

void TempFile::write(uint64_t Offset, const void *From, size_t Size) {
  if (File < 0) {
    SmallString<128> Path;
    if (std::error_code Failed =
            sys::fs::createTemporaryFile("tasktrail", "", File, Path))
      fail(Failed.message());
    unlink(Path.c_str());
  }
  const char *Bytes = static_cast<const char *>(From);
  for (size_t Done = 0; Done != Size;) {
    ssize_t Put = sys::RetryAfterSignal(-1, pwrite, File, Bytes + Done,
                                        Size - Done, Offset + Done);
    if (Put < 0)
      fail(sys::StrError());
    Done += Put;
  }
}

void TempFile::read(uint64_t Offset, void *Into, size_t Size) const {
  char *Bytes = static_cast<char *>(Into);
  size_t Done = 0;
  while (File >= 0 && Done != Size) {
    ssize_t Got = sys::RetryAfterSignal(-1, pread, File, Bytes + Done,
                                        Size - Done, Offset + Done);
    if (Got < 0)
      fail(sys::StrError());
    if (!Got)
      break;
    Done += Got;
  }
  std::memset(Bytes + Done, 0, Size - Done);
}

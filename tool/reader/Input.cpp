// Reads plain files in place. A pipe or a compressed file is copied, as far as
// it has been asked for, to a nameless temporary file, since readers seek.

#include "reader/Input.h"
#include "reader/Decompress.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

namespace {

class MemoryInput final : public Input {
public:
  MemoryInput(StringRef Name, StringRef Bytes) : Input(Name), Bytes(Bytes) {}
  size_t read(uint64_t Offset, char *Into, size_t Size) override {
    StringRef Part = Bytes.substr(Offset, Size);
    std::copy(Part.begin(), Part.end(), Into);
    return Part.size();
  }
  uint64_t size() override { return Bytes.size(); }

private:
  StringRef Bytes;
};

class FileInput : public Input {
public:
  FileInput(StringRef Name, int File) : Input(Name), File(File) {}
  ~FileInput() override { close(File); }

  size_t read(uint64_t Offset, char *Into, size_t Size) override {
    size_t Done = 0;
    while (Done != Size) {
      ssize_t Got = sys::RetryAfterSignal(-1, pread, File, Into + Done,
                                          Size - Done, Offset + Done);
      if (Got < 0)
        Failure = sys::StrError();
      if (Got <= 0)
        break;
      Done += Got;
    }
    return Done;
  }

  uint64_t size() override {
    struct stat Status;
    return fstat(File, &Status) ? 0 : Status.st_size;
  }

protected:
  int File;
};

class SpooledInput final : public FileInput {
public:
  SpooledInput(StringRef Name, int Spool, int Source)
      : FileInput(Name, Spool), Source(Source), Stream(Source) {}
  ~SpooledInput() override { close(Source); }

  size_t read(uint64_t Offset, char *Into, size_t Size) override {
    fill(Offset + Size);
    return FileInput::read(Offset, Into, Size);
  }

  uint64_t size() override {
    fill(UINT64_MAX);
    return Spooled;
  }

private:
  void fill(uint64_t Wanted) {
    while (!Ended && Spooled < Wanted) {
      Expected<StringRef> Block = Stream.next();
      if (!Block)
        Failure = toString(Block.takeError());
      Ended = !Failure.empty() || Block->empty() || !append(*Block);
    }
  }

  bool append(StringRef Block) {
    while (!Block.empty()) {
      ssize_t Put =
          sys::RetryAfterSignal(-1, write, File, Block.data(), Block.size());
      if (Put < 0) {
        Failure = "cannot unpack it into TMPDIR: " + sys::StrError();
        return false;
      }
      Block = Block.drop_front(Put);
      Spooled += Put;
    }
    return true;
  }

  int Source;
  Decompressor Stream;
  uint64_t Spooled = 0;
  bool Ended = false;
};

bool isPlainFile(int File) {
  struct stat Status;
  char Start[4] = {};
  return !fstat(File, &Status) && S_ISREG(Status.st_mode) &&
         pread(File, Start, sizeof(Start), 0) >= 0 &&
         !Decompressor::recognizes({Start, sizeof(Start)});
}

} // namespace

Error tasktrail::fileError(StringRef Path, const Twine &Cause) {
  return createStringError(inconvertibleErrorCode(), Path + ": " + Cause);
}

Expected<std::unique_ptr<Input>> Input::open(StringRef Path) {
  StringRef Name = Path == "-" ? "standard input" : Path;
  int File = Path == "-" ? dup(STDIN_FILENO)
                         : ::open(Path.str().c_str(), O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return fileError(Name, sys::StrError());
  if (isPlainFile(File))
    return std::make_unique<FileInput>(Name, File);

  int Spool = -1;
  SmallString<128> SpoolPath;
  if (std::error_code Failed =
          sys::fs::createTemporaryFile("tasktrail", "", Spool, SpoolPath)) {
    close(File);
    return fileError(Name, "cannot unpack it into TMPDIR: " + Failed.message());
  }
  unlink(SpoolPath.c_str());
  return std::make_unique<SpooledInput>(Name, Spool, File);
}

std::unique_ptr<Input> Input::inMemory(StringRef Name, StringRef Bytes) {
  return std::make_unique<MemoryInput>(Name, Bytes);
}

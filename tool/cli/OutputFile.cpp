// A stream that still has its error when it is destroyed aborts the program, so
// the error is always taken from it.

#include "cli/OutputFile.h"
#include "reader/Input.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace tasktrail;

static Error writeAll(StringRef Path, raw_fd_ostream &Out, FileWriter Write) {
  Error Failed = Write(Out);
  Out.flush();
  std::error_code Cause = Out.error();
  Out.clear_error();
  return Failed || !Cause ? std::move(Failed)
                          : fileError(Path, Cause.message());
}

Error tasktrail::writeWhole(StringRef Path, const Twine &Draft, unsigned Mode,
                            FileWriter Write) {
  Expected<sys::fs::TempFile> File = sys::fs::TempFile::create(Draft, Mode);
  if (!File)
    return fileError(Path, toString(File.takeError()));
  raw_fd_ostream Out(File->FD, /*shouldClose=*/false);
  if (Error Failed = writeAll(Path, Out, Write))
    return joinErrors(std::move(Failed), File->discard());
  if (Error Failed = File->keep(Path))
    return fileError(Path, toString(std::move(Failed)));
  return Error::success();
}

Error tasktrail::writeOutput(StringRef Path, FileWriter Write) {
  if (Path != "-" && (!sys::fs::exists(Path) ||
                      sys::fs::get_file_type(Path, /*Follow=*/false) ==
                          sys::fs::file_type::regular_file))
    return writeWhole(Path, Path + ".%%%%%%.tmp",
                      sys::fs::all_read | sys::fs::all_write, Write);
  std::error_code Failed;
  raw_fd_ostream Out(Path, Failed);
  return Failed ? fileError(Path, Failed.message())
                : writeAll(Path, Out, Write);
}

// The bytes of one log file, however they are stored.

#ifndef TASKTRAIL_READER_INPUT_H
#define TASKTRAIL_READER_INPUT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <string>

namespace tasktrail {

/// Bytes are copied out and not mapped: memory stays flat, and a file that its
/// writer trims meanwhile cannot raise SIGBUS.
class Input {
public:
  /// Takes "-" for standard input, and undoes gzip and zstd.
  static llvm::Expected<std::unique_ptr<Input>> open(llvm::StringRef Path);
  /// The bytes are not copied.
  static std::unique_ptr<Input> inMemory(llvm::StringRef Name,
                                         llvm::StringRef Bytes);
  virtual ~Input() = default;

  /// Gives fewer bytes than asked only at the end, or after a failure.
  virtual size_t read(uint64_t Offset, char *Into, size_t Size) = 0;
  /// Reads a pipe or a compressed file to its end.
  virtual uint64_t size() = 0;

  const std::string &name() const { return Name; }
  /// Why the bytes ended early, if they did. Log::read counts this problem.
  const std::string &failure() const { return Failure; }

protected:
  explicit Input(llvm::StringRef Name) : Name(Name) {}
  std::string Name, Failure;
};

/// An error about a file, as "PATH: CAUSE".
llvm::Error fileError(llvm::StringRef Path, const llvm::Twine &Cause);

} // namespace tasktrail

#endif

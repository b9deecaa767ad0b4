// A nameless file in TMPDIR, which the system frees however the tool ends.

#ifndef TASKTRAIL_SUPPORT_TEMPFILE_H
#define TASKTRAIL_SUPPORT_TEMPFILE_H

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <utility>

namespace tasktrail {

/// TMPDIR is full or cannot be written. It is thrown, as std::bad_alloc is,
/// because any code that stores something can meet it and only main can answer.
struct TempFileError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// The file is made by the first write.
class TempFile {
public:
  TempFile() = default;
  TempFile(TempFile &&Other) noexcept : File(std::exchange(Other.File, -1)) {}
  TempFile &operator=(TempFile &&Other) noexcept {
    std::swap(File, Other.File);
    return *this;
  }
  ~TempFile();

  void write(uint64_t Offset, const void *From, size_t Size);
  /// Bytes that were never written read as zeros.
  void read(uint64_t Offset, void *Into, size_t Size) const;

private:
  int File = -1;
};

} // namespace tasktrail

#endif

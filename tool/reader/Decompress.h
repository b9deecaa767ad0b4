// Reads a stream in blocks, undoing gzip or zstd if it starts like one.

#ifndef TASKTRAIL_READER_DECOMPRESS_H
#define TASKTRAIL_READER_DECOMPRESS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <vector>

namespace tasktrail {

class Decompressor {
public:
  class Codec;

  /// Whether the first four bytes are those of a compressed stream.
  static bool recognizes(llvm::StringRef Start);

  explicit Decompressor(int File);
  ~Decompressor();

  /// Empty at the end. If the stream is damaged, the intact bytes are returned
  /// first and the error on the next call.
  llvm::Expected<llvm::StringRef> next();

private:
  llvm::Error refill();

  int File;
  bool Started = false;
  std::vector<char> Raw, Unpacked;
  llvm::StringRef Pending;
  std::unique_ptr<Codec> Decoder;
};

} // namespace tasktrail

#endif

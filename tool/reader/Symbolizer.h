// Names addresses from the binaries on disk, if they are the ones that ran.

#ifndef TASKTRAIL_READER_SYMBOLIZER_H
#define TASKTRAIL_READER_SYMBOLIZER_H

#include "reader/CallStubs.h"
#include "reader/Sink.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm::object {
class ObjectFile;
template <class T> class OwningBinary;
} // namespace llvm::object

namespace llvm::symbolize {
class LLVMSymbolizer;
} // namespace llvm::symbolize

namespace tasktrail {

/// An executable or library, as a log describes it.
struct Module {
  std::string_view Path, BuildId;
  /// Stands in for a build id, where it has none: the file may not be newer.
  uint64_t LoadedBeforeUnixNs = 0;
};

/// Fails if the file is not the one that ran.
llvm::Expected<llvm::object::OwningBinary<llvm::object::ObjectFile>>
openAsLogged(const Module &Logged);

class Symbolizer {
public:
  explicit Symbolizer(Sink &Owner);
  ~Symbolizer();

  /// The frames at an address, innermost first; at least one. Where the binary
  /// is gone or is another one, it has no names, and the sink is told once.
  llvm::ArrayRef<records::Site> frames(const Module *In, uint64_t Address);

private:
  struct Binary {
    bool Usable = false;
    CallStubs Stubs;
    std::map<uint64_t, std::vector<records::Site>> Frames;
  };
  Binary &binaryOf(const Module *In);
  void name(const Module &In, uint64_t Address,
            std::vector<records::Site> &Into);

  Sink &Owner;
  std::unique_ptr<llvm::symbolize::LLVMSymbolizer> Engine;
  std::map<std::pair<std::string_view, std::string_view>, Binary> Binaries;
};

} // namespace tasktrail

#endif

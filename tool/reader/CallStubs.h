// The stubs through which a binary calls into shared libraries: its PLT.
//
// They have no symbols, so a symbolizer gives them the name of whatever comes
// before them, which is usually _init.

#ifndef TASKTRAIL_READER_CALLSTUBS_H
#define TASKTRAIL_READER_CALLSTUBS_H

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace llvm::object {
class ObjectFile;
} // namespace llvm::object

namespace tasktrail {

class CallStubs {
public:
  CallStubs() = default;
  explicit CallStubs(const llvm::object::ObjectFile &File);

  /// The symbol that the stub at this address jumps to: null outside the stubs,
  /// and empty for one with no symbol, such as the lazy binder's.
  const std::string *calleeAt(uint64_t Address) const;

private:
  /// What holds from each address up to the next.
  std::map<uint64_t, std::optional<std::string>> Stretches;
};

} // namespace tasktrail

#endif

// Turns expressions into machine code, with LLVM's ORC.

#ifndef ENGINE_JIT_H
#define ENGINE_JIT_H

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace llvm::orc {
class JITDylib;
class LLJIT;
} // namespace llvm::orc

namespace engine {

/// Functions to apply to a row, one after another.
struct Expression {
  struct Step {
    std::string Function;
    uint64_t Constant;
  };

  std::string Name;
  std::vector<Step> Steps;
};

class Jit {
public:
  using Code = uint64_t (*)(uint64_t Row);

  Jit();
  ~Jit();

  /// Puts the expression in a library of its own. Compiles nothing yet.
  llvm::orc::JITDylib &add(const std::string &Library, const Expression &E);

  /// The first caller starts the compile, and every caller waits for it.
  Code find(llvm::orc::JITDylib &Library, const Expression &E);

private:
  std::unique_ptr<llvm::orc::LLJIT> Orc;
};

} // namespace engine

#endif

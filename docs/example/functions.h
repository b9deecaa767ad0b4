// The registry of functions that a query may use.

#ifndef ENGINE_FUNCTIONS_H
#define ENGINE_FUNCTIONS_H

#include <string>

namespace engine {

/// A function takes the value so far and a constant, and is one instruction of
/// LLVM IR. Returns false if the name is taken.
bool addFunction(const std::string &Name, const std::string &Instruction);

/// Throws std::out_of_range if there is no such function.
const std::string &instructionOf(const std::string &Name);

#define REGISTER_FUNCTION(Name, Instruction)                                   \
  static const bool Has##Name = engine::addFunction(#Name, Instruction)

} // namespace engine

#endif

// The registry's table, and the built-in functions.

#include "functions.h"
#include <map>

static std::map<std::string, std::string> &table() {
  static std::map<std::string, std::string> Instructions;
  return Instructions;
}

bool engine::addFunction(const std::string &Name,
                         const std::string &Instruction) {
  return table().emplace(Name, Instruction).second;
}

const std::string &engine::instructionOf(const std::string &Name) {
  return table().at(Name);
}

REGISTER_FUNCTION(plus, "add");
REGISTER_FUNCTION(times, "mul");
REGISTER_FUNCTION(divide, "udiv");
REGISTER_FUNCTION(modulo, "urem");
REGISTER_FUNCTION(flip, "xor");

// Turns the probes that the AST side made into functions that a site can call.

#ifndef TASKTRAIL_PLUGIN_IR_PROBES_H
#define TASKTRAIL_PLUGIN_IR_PROBES_H

#include "plugin/Plan.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

namespace tasktrail::plugin {

struct Probe {
  enum Results : uint8_t { Values, Object, Name, NameSize, FirstChanged };

  /// Takes a call's operands and the extra parameters. Returns a struct of the
  /// Results, and then the operands in Changed.
  llvm::Function *Body = nullptr;
  /// For each parameter that the probe marked: its operand, if it has just one.
  llvm::SmallVector<std::optional<unsigned>, 2> Marked;
  /// Operands that carry a marked struct in registers, which may have changed.
  llvm::SmallVector<unsigned, 2> Changed;
  bool GivesName = false;

  unsigned operandCount() const {
    return Body->arg_size() - ProbeExtraParameters;
  }
};

class Probes {
public:
  explicit Probes(llvm::Module &M);

  /// The one of these that takes just the operands of a call of this type.
  const Probe *find(llvm::ArrayRef<std::string> Names,
                    const llvm::FunctionType *Type) const;
  void eraseUnused();

private:
  llvm::Module &M;
  llvm::StringMap<Probe> ByName;
};

} // namespace tasktrail::plugin

#endif

// The runtime's hooks, with the names and types that entry_points.h gives them.

#ifndef TASKTRAIL_PLUGIN_ABI_H
#define TASKTRAIL_PLUGIN_ABI_H

#include "tasktrail/detail/abi.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <type_traits>

namespace tasktrail::plugin {

/// As much of a type as decides how it is passed.
enum class AbiType : uint8_t { Void, Int32, Int64, Pointer, Token, Callback };

template <class Type> constexpr AbiType abiTypeOf() {
  if constexpr (std::is_void_v<Type>) {
    return AbiType::Void;
  } else if constexpr (std::is_pointer_v<Type>) {
    return AbiType::Pointer;
  } else if constexpr (std::is_same_v<Type, tasktrail_token>) {
    return AbiType::Token;
  } else if constexpr (std::is_same_v<Type, tasktrail_callback>) {
    return AbiType::Callback;
  } else {
    static_assert(std::is_integral_v<Type> || std::is_enum_v<Type>);
    static_assert(sizeof(Type) == 4 || sizeof(Type) == 8);
    return sizeof(Type) == 4 ? AbiType::Int32 : AbiType::Int64;
  }
}

struct EntryPoint {
  llvm::StringLiteral Symbol;
  AbiType Result;
  llvm::ArrayRef<AbiType> Parameters;
};

template <class Function> struct AbiSignature;
template <class Result, class... Parameters>
struct AbiSignature<Result(Parameters...)> {
  static constexpr AbiType Types[1 + sizeof...(Parameters)] = {
      abiTypeOf<Result>(), abiTypeOf<Parameters>()...};

  static constexpr EntryPoint named(llvm::StringLiteral Symbol) {
    return {Symbol, Types[0], {Types + 1, sizeof...(Parameters)}};
  }
};

/// One constant for each hook, as hooks::spawn.
namespace hooks {
#define TASKTRAIL_HOOK(Result, Name, Parameters)                               \
  inline constexpr EntryPoint Name =                                           \
      AbiSignature<Result Parameters>::named("__tasktrail_" #Name);
#include "tasktrail/detail/entry_points.h"
} // namespace hooks

} // namespace tasktrail::plugin

#endif

// An Id in one word, for stores that hold the tasks of all processes together.

#ifndef TASKTRAIL_ANALYSIS_PACKEDID_H
#define TASKTRAIL_ANALYSIS_PACKEDID_H

#include "tasktrail/records.h"
#include "llvm/Support/MathExtras.h"

namespace tasktrail {

/// Enough for a million tasks a second for half a year.
constexpr unsigned PackedNumberBits = 44;

/// 0 for no task. Words are in the order of their ids.
inline uint64_t packId(records::Id Of) {
  uint64_t Number =
      Of.Number & llvm::maskTrailingOnes<uint64_t>(PackedNumberBits);
  return Number ? uint64_t(Of.Process) << PackedNumberBits | Number : 0;
}

inline records::Id unpackId(uint64_t Word) {
  return {uint32_t(Word >> PackedNumberBits),
          Word & llvm::maskTrailingOnes<uint64_t>(PackedNumberBits)};
}

} // namespace tasktrail

#endif

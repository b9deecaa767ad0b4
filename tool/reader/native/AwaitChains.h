// Works out which live coroutine awaits which.

#ifndef TASKTRAIL_READER_NATIVE_AWAITCHAINS_H
#define TASKTRAIL_READER_NATIVE_AWAITCHAINS_H

#include "internal/log_rows.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace tasktrail::native {

/// A coroutine is known by its index in the rows.
class AwaitChains {
public:
  /// The rows are in the order of their frames, and are not copied.
  explicit AwaitChains(llvm::ArrayRef<format::CoroutineRow> Rows);

  /// How many sites its chain has.
  uint32_t length(uint32_t Outermost) const { return Lengths[Outermost]; }
  /// Where it and all that it awaits are suspended, innermost first.
  std::vector<uint32_t> sites(uint32_t Outermost) const;

private:
  static constexpr uint32_t None = UINT32_MAX;
  uint32_t withFrame(uint64_t Address) const;
  uint32_t siteOf(uint32_t Index) const;
  void linkByAwaiters();
  void linkByCalls();
  void measure();

  llvm::ArrayRef<format::CoroutineRow> Rows;
  std::vector<uint32_t> Awaits, Lengths;
};

} // namespace tasktrail::native

#endif

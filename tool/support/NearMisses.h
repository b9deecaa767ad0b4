// Finds the names that a mistyped one may have meant.

#ifndef TASKTRAIL_SUPPORT_NEARMISSES_H
#define TASKTRAIL_SUPPORT_NEARMISSES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <set>
#include <string>

namespace tasktrail {

/// The edits between two names, ignoring case, if Known is a near miss: a few
/// edits away from Typed, or a longer name that contains it.
std::optional<unsigned> missDistance(llvm::StringRef Typed,
                                     llvm::StringRef Known);

/// Keeps the closest names, up to three if they are equally close.
class NearMisses {
public:
  explicit NearMisses(llvm::StringRef Typed = "") : Typed(Typed) {}
  void consider(llvm::StringRef Known);
  /// For a caller that has measured the distance itself.
  void add(unsigned Distance, llvm::StringRef Known);
  void merge(const NearMisses &Other);

  /// As in "; did you mean 'a' or 'b'?", or empty. Prefix goes before each
  /// name.
  std::string suggestion(llvm::StringRef Prefix = "") const;

private:
  std::string Typed;
  unsigned Least = ~0U;
  std::set<std::string> Closest;
};

/// NearMisses::suggestion, for names that are all at hand.
std::string didYouMean(llvm::StringRef Typed, llvm::ArrayRef<std::string> Known,
                       llvm::StringRef Prefix = "");

} // namespace tasktrail

#endif

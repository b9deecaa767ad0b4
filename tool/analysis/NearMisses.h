// Finds the names that a mistyped one may have meant.

#ifndef TASKTRAIL_ANALYSIS_NEARMISSES_H
#define TASKTRAIL_ANALYSIS_NEARMISSES_H

#include "llvm/ADT/StringRef.h"
#include <set>
#include <string>

namespace tasktrail {

class NearMisses {
public:
  explicit NearMisses(llvm::StringRef Typed) : Typed(Typed) {}
  void consider(llvm::StringRef Known);
  /// As in "; did you mean 'a' or 'b'?", or empty.
  std::string suggestion() const;

private:
  std::string Typed;
  /// By distance.
  std::set<std::pair<unsigned, std::string>> Best;
};

} // namespace tasktrail

#endif

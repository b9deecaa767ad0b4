// The words in an identifier, whatever its naming style.

#ifndef TASKTRAIL_SCAN_WORDS_H
#define TASKTRAIL_SCAN_WORDS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace tasktrail::scan {

/// "addJITTask2" is "add", "jit" and "task2". A vocabulary is lower-case words
/// separated by spaces, and final digits do not count against it.
class Words {
public:
  explicit Words(llvm::StringRef Identifier);

  bool has(llvm::StringRef Vocabulary) const;
  bool startsWith(llvm::StringRef Vocabulary) const;
  bool endsWith(llvm::StringRef Vocabulary) const;
  llvm::StringRef first() const;
  /// Joins with "-" the words that are not in \p Vocabulary.
  std::string without(llvm::StringRef Vocabulary) const;

private:
  llvm::SmallVector<std::string, 4> List;
};

} // namespace tasktrail::scan

#endif

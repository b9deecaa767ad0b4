// YAML as a tree that knows where each node was written.

#ifndef TASKTRAIL_RULES_DOCUMENT_H
#define TASKTRAIL_RULES_DOCUMENT_H

#include "rules/Rules.h"

namespace tasktrail::rules {

struct Node {
  enum class Shape { Empty, Text, List, Map };

  Shape Is = Shape::Empty;
  Place Where;
  std::string Text;
  bool IsQuoted = false;
  /// The items of a list, or the values of a map.
  std::vector<Node> Children;
  /// For a value in a map.
  std::string Key;
  Place KeyWhere;
};

/// Returns one node per YAML document, or none after a syntax error.
std::vector<Node> readDocuments(const Source &From, std::vector<Fault> &Faults);

/// The trees as bytes, which are much quicker to read again than their YAML.
std::string packDocuments(llvm::ArrayRef<Node> Documents);
std::vector<Node> unpackDocuments(llvm::StringRef Packed, const Source &From);

} // namespace tasktrail::rules

#endif

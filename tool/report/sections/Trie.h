// Merges stacks by the text of their frames, so across processes too.

#ifndef TASKTRAIL_REPORT_SECTIONS_TRIE_H
#define TASKTRAIL_REPORT_SECTIONS_TRIE_H

#include "report/sections/Block.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>

namespace tasktrail::report {

class Trie {
public:
  struct Node {
    uint32_t Parent = 0;
    /// Of this node alone.
    uint64_t Weight = 0;
    /// Goes to the page as it is.
    Value::Map Fields;
    /// Badges, of which the first few are kept.
    Value::List Tags;
    uint64_t TagCount = 0;
  };
  static constexpr uint32_t Root = 0;

  uint32_t child(uint32_t Parent, std::string Name, std::string Place = {});
  /// Descends through the frames of a stack.
  uint32_t descend(uint32_t From, const records::Stack *Frames);
  /// MakeTag is called only if the tag is kept.
  void tag(uint32_t At, llvm::function_ref<Value::Map()> MakeTag);
  Node &operator[](uint32_t Index) { return Nodes[Index]; }
  bool empty() const { return Nodes.size() == 1; }

  /// A block of the heaviest nodes. If SumAs is given, each has a field of that
  /// name, with the weight of all below it added in.
  Block take(const char *Type, std::string_view Title, size_t MostNodes,
             const char *SumAs);

private:
  std::vector<Node> Nodes{1};
  std::map<std::tuple<uint32_t, std::string, std::string>, uint32_t> Children;
};

} // namespace tasktrail::report

#endif

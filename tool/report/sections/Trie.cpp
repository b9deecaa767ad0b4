// Prunes a trie from its root outwards, heaviest branch first.

#include "report/sections/Trie.h"
#include "analysis/Display.h"
#include "llvm/ADT/STLExtras.h"
#include <queue>

namespace tasktrail::report {

uint32_t Trie::child(uint32_t Parent, std::string Name, std::string Place) {
  auto [Entry, IsNew] = Children.try_emplace(
      {Parent, std::move(Name), std::move(Place)}, Nodes.size());
  if (IsNew)
    Nodes.emplace_back().Parent = Parent;
  return Entry->second;
}

uint32_t Trie::descend(uint32_t From, const records::Stack *Frames) {
  if (Frames)
    for (const records::Site &At : llvm::reverse(Frames->frames()))
      From = child(From, std::string(At.Function), displayLocation(At));
  return From;
}

void Trie::tag(uint32_t At, llvm::function_ref<Value::Map()> MakeTag) {
  constexpr size_t MostTags = 12;
  if (++Nodes[At].TagCount <= MostTags)
    Nodes[At].Tags.emplace_back(MakeTag());
}

Block Trie::take(const char *Type, std::string_view Title, size_t MostNodes,
                 const char *SumAs) {
  for (size_t Index = Nodes.size() - 1; Index != Root; --Index)
    Nodes[Nodes[Index].Parent].Weight += Nodes[Index].Weight;

  struct Candidate {
    uint64_t Weight;
    decltype(Children)::const_iterator Edge;
    int64_t ParentPosition;
    bool operator<(const Candidate &Other) const {
      return std::pair(Weight, Other.Edge->second) <
             std::pair(Other.Weight, Edge->second);
    }
  };
  std::priority_queue<Candidate> Frontier;
  auto Expand = [&](uint32_t Parent, int64_t Position) {
    for (auto Edge = Children.lower_bound({Parent, "", ""});
         Edge != Children.end() && std::get<0>(Edge->first) == Parent; ++Edge)
      Frontier.push({Nodes[Edge->second].Weight, Edge, Position});
  };

  Value::List Kept;
  for (Expand(Root, -1); !Frontier.empty() && Kept.size() != MostNodes;) {
    Candidate Next = Frontier.top();
    Frontier.pop();
    Expand(Next.Edge->second, int64_t(Kept.size()));
    Node &Taken = Nodes[Next.Edge->second];
    Value::Map Fields = std::move(Taken.Fields);
    const auto &[Parent, Name, Place] = Next.Edge->first;
    Fields.emplace_back("parent", Next.ParentPosition);
    Fields.emplace_back("name", Name);
    if (!Place.empty())
      Fields.emplace_back("place", Place);
    if (SumAs)
      Fields.emplace_back(SumAs, Taken.Weight);
    if (uint64_t More = Taken.TagCount - Taken.Tags.size())
      Taken.Tags.emplace_back(
          Value::Map{{"text", displayCount(int64_t(More)) + " more"}});
    if (!Taken.Tags.empty())
      Fields.emplace_back("tags", std::move(Taken.Tags));
    Kept.emplace_back(std::move(Fields));
  }
  Block Tree(Type, Title);
  Tree.showing(Kept.size(), Nodes.size() - 1, "nodes", "the heaviest")
      .set("nodes", std::move(Kept));
  return Tree;
}

} // namespace tasktrail::report

#include "rules/Document.h"
#include "support/Pack.h"
#include "support/Text.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace tasktrail::rules {

std::string Place::str() const {
  StringRef Before = StringRef(In->Text).take_front(Offset);
  size_t Column = Before.size() - (Before.rfind('\n') + 1) + 1;
  return (In->Path + ":" + Twine(Before.count('\n') + 1) + ":" + Twine(Column))
      .str();
}

constexpr char CurlyQuotes[] =
    "YAML does not take curly quotes for quotes; use ' or \", or none";

namespace {

/// LLVM's parser yields each node once, in order, so the tree is copied out.
class TreeBuilder {
public:
  TreeBuilder(const Source &From, std::vector<Fault> &Faults)
      : From(From), Faults(Faults) {}

  std::vector<Node> read();

private:
  Node copy(yaml::Node *In, unsigned Depth);
  Place place(SMLoc Location) const;
  void fail(Place Where, const Twine &Message);
  void failToParse(Place Where, StringRef Message);

  const Source &From;
  std::vector<Fault> &Faults;
  StringMap<Node> Anchors;
  bool Failed = false;
};

} // namespace

std::vector<Node> TreeBuilder::read() {
  if (size_t Bad = From.Text.find('\0');
      Bad != std::string::npos || !json::isUTF8(From.Text, &Bad)) {
    fail({&From, Bad}, "byte 0x" + toHex(From.Text.substr(Bad, 1)) +
                           " is not UTF-8 text; save the file as UTF-8");
    return {};
  }
  SourceMgr Sources;
  Sources.setDiagHandler(
      [](const SMDiagnostic &Error, void *Context) {
        auto *Self = static_cast<TreeBuilder *>(Context);
        Self->failToParse(Self->place(Error.getLoc()), Error.getMessage());
      },
      this);
  yaml::Stream Stream(From.Text, Sources);
  std::vector<Node> Documents;
  for (yaml::Document &Document : Stream)
    Documents.push_back(copy(Document.getRoot(), 0));
  if (Failed)
    Documents.clear();
  return Documents;
}

Node TreeBuilder::copy(yaml::Node *In, unsigned Depth) {
  constexpr unsigned MaxDepth = 16;
  Node Out;
  if (!In || Failed)
    return Out;
  Out.Where = place(In->getSourceRange().Start);
  SmallString<64> Storage;
  if (Depth > MaxDepth) {
    fail(Out.Where, "this is nested more deeply than any rule is");
  } else if (auto *Scalar = dyn_cast<yaml::ScalarNode>(In)) {
    Out.Is = Node::Shape::Text;
    Out.Text = Scalar->getValue(Storage);
    Out.IsQuoted = Scalar->getRawValue().starts_with('\'') ||
                   Scalar->getRawValue().starts_with('"');
    if (startsWithCurlyQuote(Scalar->getRawValue()))
      fail(Out.Where, CurlyQuotes);
  } else if (auto *Block = dyn_cast<yaml::BlockScalarNode>(In)) {
    Out.Is = Node::Shape::Text;
    Out.Text = Block->getValue().trim();
  } else if (auto *Alias = dyn_cast<yaml::AliasNode>(In)) {
    Place Where = place(SMLoc::getFromPointer(Alias->getName().data()));
    if (!Anchors.contains(Alias->getName()))
      fail(Where, "there is no anchor '&" + Alias->getName() + "'");
    return Anchors.lookup(Alias->getName());
  } else if (auto *List = dyn_cast<yaml::SequenceNode>(In)) {
    Out.Is = Node::Shape::List;
    for (yaml::Node &Item : *List)
      Out.Children.push_back(copy(&Item, Depth + 1));
  } else if (auto *Map = dyn_cast<yaml::MappingNode>(In)) {
    Out.Is = Node::Shape::Map;
    for (yaml::KeyValueNode &Entry : *Map) {
      Node Key = copy(Entry.getKey(), Depth + 1);
      Node &Child =
          Out.Children.emplace_back(copy(Entry.getValue(), Depth + 1));
      Child.Key = Key.Text;
      Child.KeyWhere = Key.Where;
      if (Child.Is == Node::Shape::Empty)
        Child.Where = Key.Where;
    }
    if (!Out.Children.empty() && Out.Children.front().KeyWhere.In)
      Out.Where = Out.Children.front().KeyWhere;
  }
  if (!In->getAnchor().empty())
    Anchors[In->getAnchor()] = Out;
  return Out;
}

Place TreeBuilder::place(SMLoc Location) const {
  StringRef Text = From.Text;
  const char *At = Location.getPointer();
  bool IsInside = At && At >= Text.begin() && At <= Text.end();
  return {&From, IsInside ? size_t(At - Text.begin()) : 0};
}

/// What follows a syntax error is guesswork, so only the first is kept.
void TreeBuilder::fail(Place Where, const Twine &Message) {
  if (!std::exchange(Failed, true))
    Faults.push_back({Where, Message.str()});
}

/// The parser's message seldom names the cause, so the usual ones are sought.
void TreeBuilder::failToParse(Place Where, StringRef Message) {
  StringRef Text = From.Text;
  size_t End = std::min(Text.find('\n', Where.Offset), Text.size());
  for (StringRef Line : split(Text.take_front(End), '\n')) {
    size_t Indent = Line.find_first_not_of(" \t\r");
    if (Indent == StringRef::npos || Line[Indent] == '#')
      continue;
    Place Start = place(SMLoc::getFromPointer(Line.data()));
    if (Line.take_front(Indent).contains('\t'))
      return fail(Start, "invalid YAML: a tab indents this line; use spaces");
    if (StringRef Bullet = Line.substr(Indent, 3);
        Bullet == "–" || Bullet == "—" || Bullet == "•")
      return fail(Start, "invalid YAML: a list's item starts with '-', not '" +
                             Bullet + "'");
    if (Line.starts_with("```"))
      return fail(Start,
                  "invalid YAML: this line is a Markdown fence; delete it");
  }
  for (size_t At = Text.take_front(Where.Offset).rfind('\n') + 1; At < End;
       ++At)
    if (startsWithCurlyQuote(Text.drop_front(At)))
      return fail({&From, At}, CurlyQuotes);
  fail(Where, "invalid YAML: " + Message.lower());
}

std::vector<Node> readDocuments(const Source &From,
                                std::vector<Fault> &Faults) {
  return TreeBuilder(From, Faults).read();
}

static void pack(ArrayRef<Node> Nodes, Packer &Out) {
  Out.number(Nodes.size());
  for (const Node &Each : Nodes) {
    Out.number(unsigned(Each.Is)).number(Each.IsQuoted);
    Out.text(Each.Text).number(Each.Where.Offset);
    Out.text(Each.Key).number(Each.KeyWhere.Offset);
    pack(Each.Children, Out);
  }
}

std::string packDocuments(ArrayRef<Node> Documents) {
  Packer Out;
  pack(Documents, Out);
  return Out.Bytes;
}

static std::vector<Node> unpack(Unpacker &In, const Source &From) {
  std::vector<Node> Nodes(In.number());
  for (Node &Each : Nodes) {
    Each.Is = Node::Shape(In.number());
    Each.IsQuoted = In.number();
    Each.Text = In.text();
    Each.Where = {&From, In.number()};
    Each.Key = In.text();
    Each.KeyWhere = {&From, In.number()};
    Each.Children = unpack(In, From);
  }
  return Nodes;
}

std::vector<Node> unpackDocuments(StringRef Packed, const Source &From) {
  Unpacker In(Packed);
  return unpack(In, From);
}

} // namespace tasktrail::rules

#include "rules/Fields.h"
#include "rules/Syntax.h"
#include "support/NearMisses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace tasktrail::rules {

static std::string wayOut(StringRef Word, ArrayRef<std::string> Words) {
  std::string Hint = didYouMean(Word, Words);
  return Hint.empty() ? "; expected one of: " + join(Words, ", ") : Hint;
}

/// The place of a word among those allowed, in any case; else their number.
static size_t indexOf(StringRef Word, ArrayRef<std::string> Words) {
  return find_if(
             Words,
             [&](StringRef Each) { return Each.equals_insensitive(Word); }) -
         Words.begin();
}

Fields::Fields(const Node &Map, std::string What, std::vector<Fault> &Faults)
    : Map(Map), What(std::move(What)), Faults(Faults) {}

void Fields::fail(Place Where, const Twine &Message) {
  Faults.push_back({Where, Message.str()});
}

const Node *Fields::lookUp(StringRef Key) const {
  for (const Node &Child : Map.Children)
    if (Child.Key == Key)
      return &Child;
  return nullptr;
}

const Node *Fields::take(StringRef Key) {
  Known.push_back(Key);
  return lookUp(Key);
}

bool Fields::checkText(const Node &Item, StringRef Key) {
  if (Item.Is == Node::Shape::Text && !Item.Text.empty())
    return true;
  if (Item.Is == Node::Shape::List || Item.Is == Node::Shape::Map)
    fail(Item.Where, "'" + Key + "' takes text, not a " +
                         (Item.Is == Node::Shape::List ? "list" : "map"));
  else
    fail(Item.Where, "'" + Key + "' is empty");
  return false;
}

bool Fields::checkWord(const Node &Item, StringRef Key,
                       ArrayRef<std::string> Words) {
  if (!checkText(Item, Key))
    return false;
  if (indexOf(Item.Text, Words) != Words.size())
    return true;
  fail(Item.Where, "'" + Key + "' cannot be '" + Item.Text + "'" +
                       wayOut(Item.Text, Words));
  return false;
}

ArrayRef<Node> Fields::items(StringRef Key) {
  const Node *Found = take(Key);
  if (!Found || Found->Is == Node::Shape::Empty)
    return {};
  return Found->Is == Node::Shape::List ? ArrayRef(Found->Children)
                                        : ArrayRef(*Found);
}

std::string Fields::text(StringRef Key) {
  const Node *Found = take(Key);
  return Found && checkText(*Found, Key) ? Found->Text : "";
}

bool Fields::flag(StringRef Key) {
  const Node *Found = take(Key);
  if (!Found)
    return false;
  if (std::optional<bool> Truth = yaml::parseBool(Found->Text))
    return *Truth;
  return choice(Key, {"false", "true"}).value_or(0);
}

std::optional<size_t> Fields::choice(StringRef Key,
                                     ArrayRef<std::string> Words) {
  const Node *Found = take(Key);
  if (!Found || !checkWord(*Found, Key, Words))
    return std::nullopt;
  return indexOf(Found->Text, Words);
}

std::vector<std::string> Fields::choices(StringRef Key,
                                         ArrayRef<std::string> Words) {
  std::vector<std::string> Chosen;
  for (const Node &Item : items(Key))
    if (checkWord(Item, Key, Words))
      Chosen.push_back(Words[indexOf(Item.Text, Words)]);
  return Chosen;
}

std::vector<Name> Fields::names(StringRef Key) {
  std::vector<Name> Names;
  for (const Node &Item : items(Key)) {
    if (!checkText(Item, Key))
      continue;
    if (Expected<Name> Parsed = parseName(Item.Text, Item.Where))
      Names.push_back(std::move(*Parsed));
    else
      fail(Item.Where, toString(Parsed.takeError()));
  }
  return Names;
}

std::vector<Value> Fields::values(StringRef Key) {
  std::vector<Value> Values;
  for (const Node &Item : items(Key)) {
    if (!checkText(Item, Key))
      continue;
    if (Expected<Value> Parsed = parseValue(Item.Text, Item.Where))
      Values.emplace_back(std::move(*Parsed)).IsBare = !Item.IsQuoted;
    else
      fail(Item.Where, toString(Parsed.takeError()));
  }
  return Values;
}

std::optional<Value> Fields::value(StringRef Key) {
  const Node *Found = take(Key);
  if (!Found || !checkText(*Found, Key))
    return std::nullopt;
  std::vector<Value> One = values(Key);
  return One.empty() ? std::nullopt : std::optional(One.front());
}

std::optional<Value> Fields::argument(StringRef Key) {
  std::optional<Value> Found = value(Key);
  if (Found && !Found->isArgument())
    fail(Found->Where, "'" + Key + "' takes a whole argument, such as '$0' " +
                           "or '$name', not '" + Found->Text + "'");
  return Found;
}

static std::vector<std::string> withoutRepeats(ArrayRef<StringRef> Keys) {
  std::vector<std::string> Unique;
  for (StringRef Key : Keys)
    if (!is_contained(Unique, Key))
      Unique.push_back(Key.str());
  return Unique;
}

bool Fields::checkKeys() {
  if (Map.Is != Node::Shape::Map) {
    fail(Map.Where, What + " is made of 'key: value' pairs, with the keys: " +
                        join(withoutRepeats(Known), ", "));
    return false;
  }
  size_t Before = Faults.size();
  for (const Node &Child : Map.Children)
    if (!is_contained(Known, Child.Key))
      fail(Child.KeyWhere, "unknown key '" + Child.Key + "' in " + What +
                               wayOut(Child.Key, withoutRepeats(Known)));
    else if (lookUp(Child.Key) != &Child)
      fail(Child.KeyWhere, "'" + Child.Key + "' is given twice in " + What);
  return Faults.size() == Before;
}

void Fields::require(StringRef Key) {
  if (!has(Key))
    fail(Map.Where, What + " needs '" + Key + "'");
  else if (items(Key).empty())
    fail(lookUp(Key)->Where, "'" + Key + "' is empty");
}

void Fields::requireWith(StringRef Key, StringRef Other) {
  if (has(Key) && !has(Other))
    fail(lookUp(Key)->KeyWhere,
         "'" + Key + "' needs '" + Other + "' in the same rule");
}

} // namespace tasktrail::rules

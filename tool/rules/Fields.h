// Typed access to the keys of one YAML map.
//
// The keys that were asked for are the known ones, so a key is spelled once, in
// the code that reads it, and any other is reported with its nearest match.

#ifndef TASKTRAIL_RULES_FIELDS_H
#define TASKTRAIL_RULES_FIELDS_H

#include "rules/Document.h"
#include "llvm/ADT/Twine.h"

namespace tasktrail::rules {

class Fields {
public:
  /// \p What names the map in messages, as in "a 'jobs' rule".
  Fields(const Node &Map, std::string What, std::vector<Fault> &Faults);

  /// The items of a list, or a lone item as a list of one.
  llvm::ArrayRef<Node> items(llvm::StringRef Key);
  std::string text(llvm::StringRef Key);
  bool flag(llvm::StringRef Key);
  /// The position in \p Words of the key's text.
  std::optional<size_t> choice(llvm::StringRef Key,
                               llvm::ArrayRef<std::string> Words);
  std::vector<std::string> choices(llvm::StringRef Key,
                                   llvm::ArrayRef<std::string> Words);
  std::vector<Name> names(llvm::StringRef Key);
  std::vector<Value> values(llvm::StringRef Key);
  std::optional<Value> value(llvm::StringRef Key);
  /// A value that is one whole argument.
  std::optional<Value> argument(llvm::StringRef Key);

  bool has(llvm::StringRef Key) const { return lookUp(Key); }
  /// Call after every key has been read. A misspelled key would otherwise be
  /// reported a second time, as missing, so this returns false if there is one.
  bool checkKeys();
  void require(llvm::StringRef Key);
  /// Reports \p Key if it is given without \p Other.
  void requireWith(llvm::StringRef Key, llvm::StringRef Other);
  void fail(Place Where, const llvm::Twine &Message);

private:
  const Node *lookUp(llvm::StringRef Key) const;
  const Node *take(llvm::StringRef Key);
  bool checkText(const Node &Item, llvm::StringRef Key);
  bool checkWord(const Node &Item, llvm::StringRef Key,
                 llvm::ArrayRef<std::string> Words);

  const Node &Map;
  std::string What;
  std::vector<Fault> &Faults;
  /// The keys that were asked for, some twice. They must outlive this object.
  llvm::SmallVector<llvm::StringRef, 48> Known;
};

} // namespace tasktrail::rules

#endif

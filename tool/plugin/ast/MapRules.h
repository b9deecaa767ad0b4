// Turns a `map` rule into the rule for one method of the map, as if the user
// had written `add: std::map::emplace, key: $0`.

#ifndef TASKTRAIL_PLUGIN_AST_MAPRULES_H
#define TASKTRAIL_PLUGIN_AST_MAPRULES_H

#include "plugin/ast/Call.h"
#include "plugin/ast/MapTypes.h"
#include "rules/Changes.h"
#include "rules/Matcher.h"

namespace tasktrail::plugin {

/// The key of \p R, as it is read from each element of a map or a set.
std::vector<rules::Value> keyInElement(const rules::Rule &R, bool HasPairs);

/// Whether the rule's key has the map's own in it, and not only fields of that.
bool usesWholeKey(const rules::Rule &R);

/// Whether the text or number that is written as \p Given is the key that it
/// becomes, once an integer has been converted.
bool isKeyAsWritten(const clang::Expr *Given, const MapType &Map);

/// Why a call is skipped if MapMethod::removesSome.
constexpr llvm::StringLiteral EntryUnknown =
    "which of a key's entries is removed from a multimap cannot be recorded";

class MapMethod {
public:
  explicit MapMethod(const rules::Change &Made);

  bool adds() const;
  /// Makes \p R add or remove the call's keys, or returns why it cannot. A map
  /// \p MayBeUnseen if nothing tells when it ends.
  std::string describeKeys(rules::Rule &R, bool MayBeUnseen) const;
  /// Whether the call does nothing to a key that is there.
  bool keepsExisting() const;
  /// Whether it may remove some of a key's entries in a multimap, and leave
  /// others.
  bool removesSome() const;
  /// Whether the call may destroy or replace an inner map.
  bool endsInnerMaps() const;
  /// Makes \p R remove the keys of those, or returns false.
  bool describeInnerKeys(rules::Rule &R) const;

  /// The keys of an add that are known at compile time. \p Derived is what
  /// describeKeys made of \p R.
  std::vector<std::string> constantKeys(const Call &Site, const rules::Rule &R,
                                        const rules::Match &Derived) const;
  /// Whether \p Site adds an inner map that may have keys already. For
  /// `m[k] = v`, \p Assigned is `v`.
  bool addsFilledMap(const Call &Site, const clang::Expr *Assigned) const;

  /// Whether \p Site gives no value for the key, or an empty or zero one.
  bool addsBlank(const Call &Site) const;

  const MapType Map;

private:
  rules::Value argument(const rules::Rule &R) const;
  /// For a key that is read from the result: what \p Site gives for it, if that
  /// is the key.
  const clang::Expr *writtenKey(const Call &Site) const;
  DuplicatePolicy policy() const;
  bool isGivenPair() const;
  bool isDeduced() const;
  bool isMadeOfSeveral() const;
  bool returnsPlace() const;

  const clang::CXXMethodDecl *Method;
  rules::Change::Effect Does;
  bool IsMultimap;
  /// The parameters that follow the hint, if there is one.
  unsigned Start;
  llvm::ArrayRef<clang::ParmVarDecl *> Given;
};

} // namespace tasktrail::plugin

#endif

// What is known of the scanned code's functions and variables, as plain data
// that outlives each file's AST and merges across files.
//
// A function is known by the name that a rule would give it, so its overloads
// and instantiations are one entry.

#ifndef TASKTRAIL_SCAN_LIBRARY_H
#define TASKTRAIL_SCAN_LIBRARY_H

#include "rules/Rules.h"
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace tasktrail::scan {

enum class Section { Registries, Jobs, Spawns, Compiles };

/// One key of a rule. With no value, it is left out.
struct Setting {
  Setting(std::string Key, std::vector<std::string> Values)
      : Key(std::move(Key)), Values(std::move(Values)) {}
  Setting(std::string Key, const std::string &Value)
      : Key(std::move(Key)), Values(!Value.empty(), Value) {}

  std::string Key;
  std::vector<std::string> Values;
};

using RuleText = std::vector<Setting>;

/// A keyed insert into a container that outlives the call, or an erase.
struct Insert {
  /// One part for each level of a map of maps. KeyParameter is the last one's.
  std::vector<std::string> Key;
  unsigned KeyParameter = 0;
  std::string Container;
  /// Empty if the body does not make it plain.
  std::string Duplicates;
  std::string Instance;
};

/// A parameter that is an array of entries, as a rule's values.
struct Loop {
  unsigned Parameter;
  std::string Entries, Key, Count;
};

/// A parameter, or something made from it, is passed to another function.
struct Forward {
  unsigned From;
  std::string Callee;
  unsigned To;
  /// What is passed is text or a number, which holds no work.
  bool IsKey;

  bool operator<(const Forward &Other) const {
    return std::tie(From, Callee, To, IsKey) <
           std::tie(Other.From, Other.Callee, Other.To, Other.IsKey);
  }
};

/// A container that a parameter is appended to.
struct Append {
  std::string Container;
  /// Its name, or a notify in the same function, shows that it is a queue of
  /// work and not a list of observers.
  bool IsQueue = false;
};

struct Function {
  /// As "file:line".
  std::string Place;
  /// It is in the project, or in headers that the user asked about.
  bool IsOwn = false;
  bool IsPublic = false;
  bool IsDefined = false;
  /// It is called on an object.
  bool IsMethod = false;

  /// The sections in which a rule or preset already names it.
  std::set<Section> Covered;
  /// Hashes of the places where the project calls it.
  std::set<uint64_t> Calls;
  std::set<std::string> Callees;
  /// The methods that it overrides, however indirectly.
  std::set<std::string> Overrides;
  /// The function or pointer to which it leaves a compile, on some calls only.
  std::string Dispatches;

  /// For each parameter that could be a task, the keys that say so.
  std::map<unsigned, RuleText> Work;
  /// Its parameters that could be a registry's key.
  std::set<unsigned> Keys;
  std::optional<Insert> Inserts, Erases;
  /// As its body shows, and as its signature allows.
  std::optional<Loop> Loops, MayLoop;
  /// It goes through an array of entries, and it is not plain where that ends.
  bool HasOpenLoop = false;
  /// It has parameters besides an array of entries and their count.
  bool TakesMore = false;
  /// The parameters that some call gives an array that ends with a null.
  std::set<unsigned> GivenTables;
  std::map<unsigned, Append> Appends;
  std::set<Forward> Forwards;
  /// What its name and signature alone suggest.
  std::map<Section, RuleText> Guesses;
};

/// A map, a variable or a table that may be a registry.
struct Store {
  rules::StoreForm Form = rules::StoreForm::None;
  std::string Place;
  bool IsCovered = false;
  /// Hashes of the places where it is changed, or for a table, defined.
  std::set<uint64_t> Sites;
  /// The functions that add to a map, or that a table is passed to.
  std::set<std::string> Users;
  /// For a table: the key of each definition.
  std::set<std::string> Keys;
};

struct Library {
  std::map<std::string, Function> Functions;
  std::map<std::string, Store> Stores;
  /// What each accessor returns.
  std::map<std::string, std::string> Accessors;
  /// The names that the rules give to registries already.
  std::set<std::string> RegistryNames;
  /// A rule or a preset makes a job of some function.
  bool HasJobs = false;
  /// The containers that something takes items from.
  std::set<std::string> Drained;

  /// Where the two disagree, what was known first stands.
  void merge(Library Other);
};

} // namespace tasktrail::scan

#endif

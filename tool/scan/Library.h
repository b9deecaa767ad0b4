// What is known of the scanned code's functions, as plain data that outlives
// each file's AST and merges across files.
//
// A function is known by the name that a rule would give it, so its overloads
// and instantiations are one entry.

#ifndef TASKTRAIL_SCAN_LIBRARY_H
#define TASKTRAIL_SCAN_LIBRARY_H

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace tasktrail::scan {

enum class Section { Registries, Spawns, Compiles };

/// The keys of a rule and their values, in order.
using RuleText = std::vector<std::pair<std::string, std::string>>;

/// A keyed insert into a container that outlives the call.
struct Insert {
  std::string Key;
  unsigned KeyParameter = 0;
  std::string Container;
  /// Empty if the body does not make it plain.
  std::string Duplicates;
  bool IsPerObject = false;
};

/// A parameter, or something made from it, is passed to another function.
struct Forward {
  unsigned From;
  std::string Callee;
  unsigned To;

  bool operator<(const Forward &Other) const {
    return std::tie(From, Callee, To) <
           std::tie(Other.From, Other.Callee, Other.To);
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

  /// The sections in which a rule or preset already names it.
  std::set<Section> Covered;
  /// Hashes of the places where the project calls it.
  std::set<uint64_t> Calls;

  /// For each parameter that could be a task, the keys that say so.
  std::map<unsigned, RuleText> Work;
  /// Its parameters that could be a registry's key.
  std::set<unsigned> Keys;
  std::optional<Insert> Inserts;
  /// The container from which it erases its first parameter.
  std::string Erases;
  std::map<unsigned, Append> Appends;
  std::set<Forward> Forwards;
  /// What its name and signature alone suggest.
  std::map<Section, RuleText> Guesses;
};

struct Library {
  std::map<std::string, Function> Functions;
  /// The containers that something takes items from.
  std::set<std::string> Drained;

  /// Where the two disagree, what was known first stands.
  void merge(Library Other);
};

} // namespace tasktrail::scan

#endif

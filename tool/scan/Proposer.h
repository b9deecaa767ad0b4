// Chooses the rules to propose, from what is known of all the files.

#ifndef TASKTRAIL_SCAN_PROPOSER_H
#define TASKTRAIL_SCAN_PROPOSER_H

#include "scan/Library.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace tasktrail::scan {

struct Proposal {
  /// The function; or else the map, the table or the first of the variables.
  std::string Name;
  std::string Evidence;
  RuleText Keys;
  std::set<std::string> Through = {};
  /// For a rule that names no function: all that it does name.
  std::vector<std::string> Stores = {};
};

constexpr char BySignature[] = "a guess from its signature";

/// A title made of the last parts of \p Name, less the words in \p JobWords.
std::string titleFor(llvm::StringRef Name, llvm::StringRef JobWords);

class Proposer {
public:
  /// Whether to propose what a rule or a preset names already.
  enum class Covered : bool { Skip, Include };

  Proposer(const Library &Code, Covered Named);

  std::vector<Proposal> registries() const;
  std::vector<Proposal> jobs() const;
  std::vector<Proposal> spawns() const;
  std::vector<Proposal> compiles() const;
  size_t callsOf(const Proposal &P) const;

private:
  /// A function's name and one of its parameters.
  using Slot = std::pair<std::string, unsigned>;
  class Titles;

  std::set<Slot> feeders(const Slot &Inner, Section In,
                         llvm::function_ref<bool(const Slot &)> Follows) const;
  std::set<std::string> reachedFrom(const std::string &Name) const;
  bool canSpawn(const Slot &S) const;
  bool isSkipped(const std::string &Name, Section In) const;
  void keepUseful(std::vector<Proposal> &All, Section In) const;

  std::string containerBehind(std::string Name) const;
  void addRemove(const Insert &Add, RuleText &Keys) const;
  std::optional<Proposal> proposeAdd(const std::string &Name) const;
  void joinLoops(std::vector<Proposal> &All) const;
  void addMaps(std::vector<Proposal> &All, Titles &Given) const;
  void addTablesAndHooks(std::vector<Proposal> &All, Titles &Given) const;

  const Function &function(const std::string &Name) const {
    return Code.Functions.at(Name);
  }

  const Library &Code;
  Covered Named;
  /// For each slot, the slots that are passed to it, and whether as a key.
  std::multimap<Slot, std::pair<Slot, bool>> FedBy;
};

/// Whether a library's users are meant to call it.
bool isInterface(const std::string &Name, const Function &Known);

} // namespace tasktrail::scan

#endif

// What the AST side of the plugin hands to the IR side.
//
// The AST side changes no code, apart from wrapping callables. It gives each
// function that a rule matches two implicit attributes, which make CodeGen
// label every call to it, virtual calls included:
//
//   warning("tasktrail")        ->  !srcloc !{<the call's raw SourceLocation>}
//   omp::assume("tasktrail.7")  ->  "llvm.assume"="tasktrail.7"
//
// The IR side reads and removes both, and inserts the hooks. Debug locations
// would not do: they are optional, and two calls in one macro share one.
//
// The AST is gone by then, so everything here is plain data.

#ifndef TASKTRAIL_PLUGIN_PLAN_H
#define TASKTRAIL_PLUGIN_PLAN_H

#include "rules/Rules.h"
#include <functional>
#include <map>
#include <memory>
#include <set>

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace tasktrail::plugin {

/// Followed by an index into Plan::Callees.
constexpr llvm::StringLiteral TagPrefix = "tasktrail.";
constexpr llvm::StringLiteral WarningText = "tasktrail";
/// Methods of this name are tagged too, which locates each co_await.
constexpr llvm::StringLiteral AwaitSuspend = "await_suspend";

// A probe is a synthesized function that takes a callee's own parameters, then
// the site, some storage, and a pointer that is null unless the call has just
// filled its holder. Clang lowers the two alike, so the IR side can hand a
// call's operands on without knowing the calling convention. A probe talks to
// the IR side through functions that are never defined.

constexpr llvm::StringLiteral ProbePrefix = "__tasktrail_probe.";
/// (unsigned values, const void *object, const void *name, size_t size): the
/// probe's results. It gives either values or a name.
constexpr llvm::StringLiteral ProbeEndName = "__tasktrail_probe_end";
/// (const void *): the value or address of a parameter that the site replaces.
constexpr llvm::StringLiteral ProbeOperandName = "__tasktrail_probe_operand";
/// (const void *): returns a global's address, or null if the program lacks it.
constexpr llvm::StringLiteral ProbeGlobalName = "__tasktrail_probe_global";
constexpr unsigned ProbeExtraParameters = 3;

/// An assignment is no call, so one that a rule names is given a call of an
/// empty function with this prefix. The IR side removes that.
constexpr llvm::StringLiteral AssignmentPrefix = "__tasktrail_assignment.";

/// Unlike a line and column, this differs for each token of a macro expansion.
using RawLocation = uint64_t;

/// For a holder that is refilled: why a call is skipped unless its argument is
/// of this kind. Empty if any will do.
struct ArgumentLimits {
  std::string UnlessTemporary, UnlessNewlyFilled;
};

/// One rule, as it applies to one callee.
struct AppliedRule {
  rules::Role Plays;
  const rules::Rule *Of;
  /// One symbol per lowered signature; a constructor may have two.
  std::vector<std::string> Probes = {};
  /// The same for `when` and `unless`. Their `values` is 1 if they hold.
  std::vector<std::string> Conditions = {};
  /// Why no call of this callee can have the hook.
  std::string Skipped = "";
  bool IsFactory = false;
  /// For a `runs-in` function: nothing reports the end of its object.
  bool ConsumesObject = false;
  /// For a callback: which of its parameters receives the data.
  unsigned DataIndex = 0;
  /// For a callable that is lent: the storage that its stand-in needs.
  uint64_t StorageSize = 0, StorageAlignment = 0;
  ArgumentLimits Limits = {};
  /// For a hook in the callee's body: a symbol that each object with that hook
  /// defines. A call has the hook in its place if the symbol is absent.
  std::string BodyMarker = "";
  /// As in rules::Target.
  unsigned Step = 0;
  /// What its sites are listed as, if not as the rule's title.
  std::string Name = "";
};

/// A function or specialization that a rule matched, or an OpenMP region.
struct Callee {
  std::vector<AppliedRule> Applied;
  /// The callee's name; for a region, that of the function around it.
  std::string Name;
  RawLocation Definition = 0;
  /// Where a complete-object constructor "calls" its base-object variant.
  RawLocation VariantCall = 0;
  bool HasBody = false;
  bool IsRegion = false;
};

/// A call's location and its callee's index. Instantiations may share one.
using CallKey = std::pair<RawLocation, unsigned>;

/// What is known from one call's expression, and not from its callee.
struct CallFacts {
  std::string Function;
  std::map<const rules::Rule *, std::set<std::string>> ConstantValues;
  /// Written inside a member of a pool.
  bool InPool = false;
  /// Written in a system header, or in a header of the callee's own library.
  bool InLibrary = false;
  /// Passes on work that is a task already, or is a library's call of itself.
  bool IsNoSpawn = false;
  /// The call is made only when the callable is empty, and is wrapped
  /// otherwise.
  bool TakesEmptyCallables = false;
  /// Why the callable was not wrapped.
  std::string Unwrapped;
  /// Whether the callable is of that kind in every instantiation; see
  /// ArgumentLimits.
  bool IsTemporary = false, IsNewlyFilled = false;
  /// The call that creates the coroutine that this one is given.
  std::optional<CallKey> Coroutine;
  /// The arguments that these read are evaluated before that call.
  bool StageComesFirst = false, ConditionComesFirst = false;
  /// For a method of a map that a rule names: further callees, which no call is
  /// tagged with, whose rules apply to this call alone.
  std::set<unsigned> OnMaps;
};

/// An add that has no call: an element of a table, or a change that is skipped.
struct ListedAdd {
  const rules::Rule *Of;
  RawLocation Where;
  std::string Function;
  std::optional<std::string> Key;
  std::string Skipped;
};

struct Position {
  std::string File, Macro;
  unsigned Line = 0, Column = 0;
  bool InSystemHeader = false;
};

struct Plan {
  rules::RuleSet Rules;
  std::vector<Callee> Callees;
  std::map<CallKey, CallFacts> Facts;
  std::vector<ListedAdd> Listed;
  std::function<Position(RawLocation)> Locate;
  /// Tells the user of a skipped site, if they asked.
  std::function<void(RawLocation, llvm::StringRef Rule, llvm::StringRef Why)>
      Remark;
  bool IsCXX = false;
  /// Presets with an adapter that does not compile with this file's version of
  /// the library. An instantiation reports its errors only once.
  std::set<const rules::Source *> Misfits;
};

void registerPass(llvm::PassBuilder &Builder, std::shared_ptr<const Plan> P);

} // namespace tasktrail::plugin

#endif

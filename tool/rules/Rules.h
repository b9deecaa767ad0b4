// The rules, as plain data: what a rules file or a preset says.

#ifndef TASKTRAIL_RULES_RULES_H
#define TASKTRAIL_RULES_RULES_H

#include "internal/site_table.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace tasktrail::rules {

/// The text of a rules file, a preset or an annotation.
struct Source {
  std::string Path;
  std::string Text;
  bool IsPreset = false;
};

struct Place {
  const Source *In = nullptr;
  size_t Offset = 0;

  /// As "path:line:column".
  std::string str() const;
};

struct Fault {
  Place Where;
  std::string Message;
  /// The rule works as it is written, which may not be what was meant.
  bool IsAdvice = false;
};

/// Something to compute from a call, such as `$query.id`.
struct Value {
  enum class Root {
    Literal,
    Position,
    Parameter,
    This,
    TemplateArgument,
    Global,
    /// Each element of a table or of `entries`, in turn.
    Element,
  };
  struct Step {
    std::string Member;
    bool IsArrow = false;
    bool IsCall = false;
  };

  Root From = Root::Literal;
  /// Of an argument or template argument. A negative one counts from the end.
  int Index = 0;
  /// The parameter, the global, or the template argument's static member.
  std::string Name;
  std::vector<Step> Steps;
  std::string Text;
  Place Where;
  /// It was written in a rule, with no quotes around it.
  bool IsBare = false;
  /// The template argument is counted from the class's first.
  bool OfClass = false;

  bool isArgument() const {
    return Steps.empty() && (From == Root::Position || From == Root::Parameter);
  }
};

/// A qualified name, such as `std::vector<std::thread>::emplace_back`.
struct Name {
  struct Part {
    /// May contain `*`.
    std::string Pattern;
    /// If not empty, the class that a template argument must be.
    std::vector<Part> Argument;
    /// Which argument that is.
    unsigned Position = 0;
  };

  std::vector<Part> Parts;
  std::string Text;
  Place Where;
};

/// How a `spawns` rule's call is handed its work.
enum class SpawnForm {
  None,
  Callable,
  Callback,
  Object,
  Coroutine,
  /// The rule's adapter spawns the task, and may replace pointer arguments.
  Adapted,
  /// The work cannot be followed, so the calls are only listed as skipped.
  Unfollowed,
};

/// What a `registries` rule names, if it has no function that adds.
enum class StoreForm { None, Map, Variable, Table };

/// Which elements of a map of maps a call destroys or replaces.
enum class InnerMaps { None, All, AtKey, AtIterator };

struct Rule {
  /// The registry's name, the engine, or else the first function named.
  std::string Title;
  Place Where;
  /// The key, job name, stage or label.
  std::vector<Value> Values;
  /// A call is recorded only if all of When are true, and none of Unless.
  std::vector<Value> When, Unless;

  // Registries.
  std::vector<Value> RemoveKey;
  /// For the site table, where the key is read from an object at run time: the
  /// arguments whose first string literal it is.
  std::vector<Value> ConstantKey;
  std::optional<Value> Aliases;
  std::optional<Value> Instance;
  DuplicatePolicy Policy = DuplicatePolicy::Both;
  bool HasPolicy = false;
  /// An array or a range whose elements are each added, and its length.
  std::optional<Value> Entries, Count;
  StoreForm Store = StoreForm::None;

  // No rules file has these. The plugin sets them for one method of a map.
  /// The key is read after the call, from the element whose place it returns.
  bool KeyInResult = false;
  /// An add to an empty map starts a new instance, since another map may have
  /// had its address.
  bool ResetsIfEmpty = false;
  /// The call removes the keys of these. Subject is its key or its iterator.
  InnerMaps Empties = InnerMaps::None;

  // Jobs.
  std::vector<Value> Group;
  std::optional<Value> TraceParent;
  bool HasUntil = false;
  std::vector<Value> Link, PartOf;

  // Spawns and switches.
  SpawnForm Form = SpawnForm::None;
  /// The callable, function, object or coroutine; or where a switch goes.
  std::optional<Value> Subject;
  std::optional<Value> Data;
  /// The object, as the `runs-in` function sees it.
  std::optional<Value> RunsOn;
  bool StartsThread = false;
  bool KeepsData = false;
  /// The rule vouches that the library only hands the data pointer back.
  bool OpaqueData = false;
  /// The rule vouches for what the plugin would otherwise have to prove of the
  /// callee: that a wrapper may take the callable's place.
  bool Copies = false;
  bool OnlyVoid = false;
  /// The callable only returns a coroutine, which does the work.
  bool ReturnsCoroutine = false;
  /// The call makes no task. It leaves a function for `runs-in` to call, as
  /// more of the task that is about to suspend.
  bool Continues = false;
  /// Why the work is unfollowed.
  std::string Because;
  /// A run uses the object's task up.
  bool RunsOnce = false;
  /// The rule has no call. It says how a class of callable runs, and RunsOn is
  /// the state that stays with one as it is moved.
  bool Carries = false;
  /// The object only tells a loop to go on, and may do so for several senders.
  bool Posts = false;
  /// The call makes no task. Its callback runs whatever is posted to its data.
  bool Stands = false;

  // Waits.
  bool IsLock = false;
  /// The rule names classes, whose destructors are the calls.
  bool InDestructor = false;

  // Compiles.
  std::optional<Value> LabelSize;
  /// Also of a job's name.
  bool PrivateLabel = false;
  bool Serial = false;
  bool Cached = false;
  /// The object that the call returns keeps the label, for a later LabelOf.
  bool LabelsResult = false;
  /// That is all that the call does: it is no compile.
  bool OnlyLabels = false;
  /// In place of Values: a count, an array of texts and one of their sizes.
  std::vector<Value> LabelTexts;
  std::optional<Value> LabelOf;

  /// A declaration in namespace __tasktrail that a preset's adapter provides.
  /// A spawn is skipped without it, and an Adapted one calls it with the site,
  /// `this` and every argument. A compile calls it, in place of timing.
  /// An add or a remove calls it with `this` and every argument, in place of
  /// its values; it returns their handle, or 0 if the call changes nothing.
  std::string Adapter;

  /// If not empty, the rule applies only in files that have declared this at
  /// the top level. A C library's names are otherwise too common to rely on.
  std::string OnlyWith;

  bool isPreset() const { return Where.In->IsPreset; }
  bool isConditional() const { return !When.empty() || !Unless.empty(); }
};

/// The part that a function plays in a rule.
enum class Role {
  Add,
  Remove,
  AddThrough,
  /// The destructor of an `instance: this` registry.
  Reset,
  Job,
  /// What runs inside this function is no work of the rule's job.
  Until,
  /// Gives the current job its name, group or links.
  Describe,
  /// Never returns, so all that is open on the thread has failed.
  Exit,
  Spawn,
  SpawnThrough,
  Run,
  /// The destructor of a task object.
  Forget,
  /// A call that gives its caller a posted object to work on.
  Take,
  Compile,
  CompileWait,
  Wait,
  Switch,
  /// Calls written inside this function are not sites of the rule.
  Except,
};

/// One function name in one rule.
struct Target {
  Role Plays;
  Name Function;
  const Rule *Of;
  /// Of a job that has steps, as __tasktrail_job_step takes it; else 0.
  unsigned Step = 0;
};

/// A header to compile in once a library's own header has been read.
struct Adapter {
  /// How the path of the library's header ends.
  std::string After;
  llvm::StringRef Text;
  /// If not empty, a declaration that the header must have made. The text goes
  /// in its namespace, so one adapter can serve a library that has two.
  std::vector<Name::Part> Beside;
  /// In place of After, for generated code that has no header: a word in it.
  std::string Mentions;
};

/// Earlier targets take precedence. Elements never move, so they may be pointed
/// to while annotations add more.
struct RuleSet {
  RuleSet() = default;
  RuleSet(const RuleSet &) = delete;
  RuleSet &operator=(const RuleSet &) = delete;

  std::deque<Source> Sources;
  std::deque<Rule> Rules;
  std::deque<Target> Targets;
  /// The names of maps, variables and tables.
  std::deque<Target> Stores;
  /// Functions that construct their first template argument from their own
  /// arguments, as std::make_unique does.
  std::vector<Name> Factories;
  std::vector<Adapter> Adapters;
  /// The presets that the rules file asks for, if it says.
  std::optional<std::vector<std::string>> Presets;
  bool OpenMP = false;
  std::vector<Fault> Faults;
};

/// Adds the rules in \p From to \p Set, and its faults to Set.Faults.
void parseRules(Source From, RuleSet &Set);

/// The nearest .tasktrail at or above a source file.
std::optional<std::string> findRulesFile(llvm::StringRef SourceFile);

/// Reads the rules file, if there is one, and then the presets that apply.
/// Unless \p ForCXX, those of C++ libraries are left unread.
void loadRules(const std::optional<std::string> &Path, bool ForCXX,
               RuleSet &Set);

} // namespace tasktrail::rules

#endif

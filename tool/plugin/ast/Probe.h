// Synthesizes probes; Plan.h says what they are for.
//
// For `R C::submit(A a, B b)` a probe is, at its fullest:
//
//   extern "C" R __tasktrail_probe.N(C *self, A a, B b, void *site,
//                                    void *storage, void *is_newly_filled) {
//     unsigned values = __tasktrail_values_begin();
//     const void *object = nullptr;
//     if (values) try { <each value> } catch (...) {}
//     try { <attach the task, or find the object> } catch (...) {}
//     __tasktrail_probe_end(values, object, name, size);
//   }
//
// R is kept because a result returned in memory takes a register. The IR side
// cuts the function at the last call, so no R is built, and no parameter is
// destroyed.
//
// A stage or a job's name that is a string among the arguments needs no list of
// values. It is handed to its hook as it is.

#ifndef TASKTRAIL_PLUGIN_AST_PROBE_H
#define TASKTRAIL_PLUGIN_AST_PROBE_H

#include "plugin/ast/Callable.h"
#include "plugin/ast/Values.h"

namespace tasktrail::plugin {

/// A rule's `when` and `unless`.
struct Condition {
  llvm::ArrayRef<rules::Value> When, Unless;
  /// False for a rule that takes precedence, and so must not hold.
  bool MustHold = true;
};

/// What a probe is to do.
struct ProbeTask {
  /// A probe that has these does nothing else.
  llvm::SmallVector<Condition, 1> Conditions;
  llvm::ArrayRef<rules::Value> Parts;
  const rules::Value *PartSize = nullptr;
  llvm::ArrayRef<rules::Value> Group;
  const rules::Value *TraceParent = nullptr;
  /// If there are entries, Parts is the key of each.
  const rules::Value *Entries = nullptr, *Count = nullptr;
  llvm::ArrayRef<rules::Value> Link, PartOf;
  const rules::Value *Aliases = nullptr;
  const rules::Value *Instance = nullptr;
  /// The rule, if the callee is a method of a map that it names.
  const rules::Rule *OnMap = nullptr;
  /// The object whose address the probe returns.
  const rules::Value *Object = nullptr;
  /// Parameters whose operands the site replaces, or needs to know.
  llvm::SmallVector<unsigned, 2> Operands;
  /// What to do to the first of those, a callable.
  Handover How = Handover::None;
  Fingerprint Words;
  /// A function of an adapter, to call with the site and `this`, and for a
  /// spawn with the arguments too.
  llvm::StringRef Adapter;
  /// One to call with `this` and the arguments, which reports all the values.
  llvm::StringRef ValueAdapter;
  /// The site can take a name from the probe's results.
  bool MayReturnName = false;

  bool hasValuesBesideParts() const {
    return !Group.empty() || !Link.empty() || !PartOf.empty() || Aliases ||
           Instance || !ValueAdapter.empty();
  }
  bool hasValues() const { return !Parts.empty() || hasValuesBesideParts(); }
  bool isEmpty() const {
    return !hasValues() && !Object && Operands.empty() && Adapter.empty() &&
           Conditions.empty();
  }
};

/// Returns null, and says why, if the task does not fit \p Callee. A
/// base-object constructor of a class with virtual bases has one more hidden
/// parameter.
clang::FunctionDecl *buildProbe(Synthesizer &Make, rules::Matcher &Rules,
                                const clang::FunctionDecl *Callee,
                                const rules::Match &Matched,
                                const ProbeTask &Task, llvm::StringRef Name,
                                bool WithVTT, Misfit &Problem);

} // namespace tasktrail::plugin

#endif

// Decides, from a callee's types alone, how a `spawns` rule applies to it.

#ifndef TASKTRAIL_PLUGIN_AST_CALLABLE_H
#define TASKTRAIL_PLUGIN_AST_CALLABLE_H

#include "plugin/ast/Synthesizer.h"
#include "rules/Matcher.h"

namespace tasktrail::plugin {

/// How a task gets attached to a callable argument.
enum class Handover {
  /// The parameter is not a callable at all.
  None,
  /// It is a callable, but nothing can be attached safely.
  Refused,
  /// Its type is deduced, so each call is rewritten to pass a wrapper.
  Wrap,
  /// It is that wrapper, and the probe gives it its task.
  Arm,
  /// It is a type-erasing holder that the callee owns, refilled by the probe.
  Rewrap,
  /// It is a reference to such a holder, which gets a stand-in.
  Lend,
  /// It is left as it is, and the task is kept by the address of its state.
  Carry,
  /// A preset's adapter does it.
  Adapt,
};

/// The words of a holder that tell the type of what it holds, one bit for each.
struct Fingerprint {
  /// Pointers to functions, or to a constant table of them.
  uint64_t Direct = 0;
  /// Pointers to an object whose virtual table tells.
  uint64_t Virtual = 0;

  explicit operator bool() const { return Direct || Virtual; }
};

struct CallableParameter {
  Handover How = Handover::None;
  std::string WhyNot;
};

CallableParameter classifyCallable(const clang::FunctionDecl *F, unsigned Index,
                                   const rules::Rule &R);
/// How a parameter would be handled as a holder, if it can be built from any
/// callable. This is the second choice where its type is deduced.
Handover classifyDeducedHolder(clang::QualType Parameter);
/// Whether a holder has a `target()`, as std::function has.
bool tellsItsContent(clang::QualType Holder);

/// Of the `spawns` rules that match \p F, those that apply: for each parameter
/// the first that suits its type. If none suits, the first, to be listed.
/// Several apply only if they name their parameters, or are for C callbacks: a
/// position may stand for the same work in another overload.
llvm::SmallVector<const rules::Match *, 1>
chooseSpawns(const clang::FunctionDecl *F,
             llvm::ArrayRef<rules::Match> Matches);

/// None, unless \p T is a class.
clang::DeclContextLookupResult callOperators(clang::QualType T);

/// Whether a value of this type may be empty or null.
bool isNullable(clang::QualType T);

/// The wrapper that holds a \p Callable as a \p Held. Presets name callees that
/// are known not to look at the callable's signature. Each \p Attempt gives a
/// new type.
clang::QualType wrapperType(Synthesizer &Make, clang::QualType Callable,
                            clang::QualType Held, bool IsPreset,
                            unsigned Attempt);
/// The one wrapper that a holder is ever given, so that it can be found there.
clang::QualType holderWrapperType(Synthesizer &Make, clang::QualType Holder);
/// The prelude's class that looks for that wrapper.
clang::QualType finderType(Synthesizer &Make, Fingerprint Words);
clang::QualType loanType(Synthesizer &Make, clang::QualType Callable,
                         bool Pinned);

} // namespace tasktrail::plugin

#endif

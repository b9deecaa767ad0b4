// Why a proof ended, and which code the proofs take on trust.

#ifndef TASKTRAIL_PLUGIN_AST_OBSTACLE_H
#define TASKTRAIL_PLUGIN_AST_OBSTACLE_H

#include "clang/Basic/SourceLocation.h"
#include <optional>
#include <string>

namespace clang {
class CXXRecordDecl;
class Decl;
} // namespace clang

namespace tasktrail::plugin {

struct Plan;

/// A use of a callable, or of its type, that a wrapper could change.
struct Obstacle {
  clang::SourceLocation Where;
  /// Completes "the callee ...".
  std::string What;

  /// The reason for a skipped site. \p CanVouch says that `copies: true` would
  /// have the site followed.
  std::string reason(const Plan &P, bool CanVouch = true) const;
};

/// Nothing, if the proof holds.
using Verdict = std::optional<Obstacle>;

/// Whether \p D belongs to the standard library or to the injected text.
bool isInLibrary(const clang::Decl *D);
bool isInjected(const clang::Decl *D);

/// Whether one more move of a \p Class, which may be null, would run a
/// constructor or destructor that the user wrote.
bool movesVisibly(const clang::CXXRecordDecl *Class);

} // namespace tasktrail::plugin

#endif

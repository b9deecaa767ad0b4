// Finds the code that a template may pass an argument on to.

#ifndef TASKTRAIL_PLUGIN_AST_HELPERS_H
#define TASKTRAIL_PLUGIN_AST_HELPERS_H

#include <string>
#include <vector>

namespace clang {
class DeclContext;
class FunctionDecl;
class NamedDecl;
} // namespace clang

namespace tasktrail::plugin {

struct Helper {
  const clang::NamedDecl *Declaration;
  /// A template's source, with its macros expanded. Empty for anything else.
  std::string Text;
};

/// \p Pattern, and then what it names, directly or through a few other
/// templates. The standard library is left out. Names are also looked up in
/// \p Associated, if given, as argument-dependent lookup would.
///
/// What a dependent name means is not known yet, so each stands for every
/// declaration of it in any scope met on the way. That errs towards too many.
std::vector<Helper> findHelpers(const clang::FunctionDecl *Pattern,
                                const clang::DeclContext *Associated);

} // namespace tasktrail::plugin

#endif

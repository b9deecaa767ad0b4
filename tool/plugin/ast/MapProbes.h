// The statements of a probe that only a map's method has; see MapRules.h.

#ifndef TASKTRAIL_PLUGIN_AST_MAPPROBES_H
#define TASKTRAIL_PLUGIN_AST_MAPPROBES_H

#include "plugin/ast/Reports.h"

namespace tasktrail::plugin {

/// Why a call that may end an inner map is skipped.
constexpr llvm::StringLiteral InnerKeysStay =
    "the keys of an inner map are not removed with it";

class MapProbeBuilder {
public:
  /// \p Self and \p Site are parameters of the probe.
  MapProbeBuilder(Synthesizer &Make, ValueBuilder &Values, const rules::Rule &R,
                  clang::VarDecl *Self, clang::VarDecl *Site)
      : Make(Make), Values(Values), Reports(Make, Values), R(R), Self(Self),
        Site(Site) {}

  /// For Rule::ResetsIfEmpty.
  clang::Stmt *resetIfEmpty();
  /// For Rule::Empties.
  clang::Stmt *removeInnerKeys();
  /// For a remove from a multimap: runs \p Then unless the key of Rule::Subject
  /// has other entries.
  clang::Stmt *ifLastEntry(clang::Stmt *Then);
  /// For Rule::KeyInResult. \p Result is what the call returned, and \p Then
  /// reads values from the element that it leads to.
  clang::Stmt *withResult(clang::Expr *Result,
                          llvm::function_ref<clang::Stmt *()> Then);

private:
  clang::Expr *ask(clang::VarDecl *Map, llvm::StringRef Method,
                   llvm::ArrayRef<clang::Expr *> Arguments = {});
  clang::Stmt *unlessEnd(clang::VarDecl *Position, clang::Stmt *Then);
  clang::Stmt *callHook(const EntryPoint &Called, clang::Expr *Instance,
                        clang::Stmt *Keys);
  clang::Stmt *emptyEach(clang::VarDecl *Outer, int Depth = 0);
  clang::Stmt *emptyAt(clang::VarDecl *Position, int Depth = 0);

  Synthesizer &Make;
  ValueBuilder &Values;
  ReportBuilder Reports;
  const rules::Rule &R;
  clang::VarDecl *Self, *Site;
};

} // namespace tasktrail::plugin

#endif

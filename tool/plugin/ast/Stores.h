// The registries that have no function to add with: maps, variables and tables.
//
// A change to a map is a call already, of the map's own method. That one call
// is planned as if a rule named the method. An assignment is given a call to
// stand for it. A table's keys are read at compile time, and listed in the
// plan.

#ifndef TASKTRAIL_PLUGIN_AST_STORES_H
#define TASKTRAIL_PLUGIN_AST_STORES_H

#include "plugin/ast/Callees.h"
#include "plugin/ast/MapRules.h"
#include "plugin/ast/Synthesizer.h"
#include "rules/Changes.h"
#include "llvm/ADT/SetVector.h"

namespace tasktrail::plugin {

class Stores {
public:
  Stores(CalleeTable &Callees, Synthesizer &Make);

  /// Call before the children of \p Node are visited, as it may replace one.
  void noteChanges(clang::Stmt *Node, const clang::Decl *Owner);
  /// \p D is a variable or a field.
  void noteDefinition(const clang::ValueDecl *D);
  /// Call at the end of the file, when every constructor has its body.
  void finish();

private:
  void noteAssignment(const rules::Change &Made, const rules::StoreMatch &M,
                      const clang::Decl *Owner);
  void noteMapCall(const rules::Change &Made, const rules::StoreMatch &M,
                   const clang::Decl *Owner);
  void noteInnerMaps(const rules::Change &Made, const rules::StoreMatch &M,
                     const MapMethod &Called, const clang::Decl *Owner);
  rules::ResultUse resultUse(const clang::Expr *Site, const clang::Decl *Owner);
  void follow(const rules::Change &Made, unsigned Index);
  CallFacts &factsOf(const Call &Site);
  void compareInstantiations(clang::Stmt *Node, const clang::Decl *Owner);
  void skipDifferingCalls();
  void skip(const rules::Rule &R, clang::SourceLocation Where,
            const clang::Decl *Owner, const llvm::Twine &Why);

  CalleeTable &Callees;
  Synthesizer &Make;
  llvm::SmallVector<rules::StoreForm, 2> ChangedForms;
  llvm::SetVector<const clang::ValueDecl *> Defined;
  /// One method of a map is planned once for each of these that it serves.
  enum class Purpose { Variable, OnlyMap, MemberMap, OtherMap, InnerKeys };
  /// The plan's callees, by the rule's name, the variable or the method, and
  /// whether the value is assigned through the method's result.
  std::map<
      std::tuple<const rules::Target *, const clang::Decl *, Purpose, bool>,
      unsigned>
      Planned;
  llvm::DenseMap<const clang::Decl *, rules::ResultUses> UsesByOwner;

  /// A call in a template is one place, whichever map each instantiation has.
  struct SharedCall {
    std::set<unsigned> Callees;
    const clang::Decl *Owner;
    bool Differs = false;
  };
  /// The callees of calls whose own visit is still to come.
  llvm::DenseMap<const clang::Stmt *, std::set<unsigned>> Followed;
  std::map<std::pair<RawLocation, const clang::FunctionDecl *>, SharedCall>
      Shared;
};

} // namespace tasktrail::plugin

#endif

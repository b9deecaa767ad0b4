// Finds the rules that concern a function.

#ifndef TASKTRAIL_RULES_MATCHER_H
#define TASKTRAIL_RULES_MATCHER_H

#include "rules/Names.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace tasktrail::rules {

struct Match {
  /// Usually the target's own role. A destructor or a factory has one that
  /// follows from it.
  Role Plays;
  const Target *By;
  /// The function that the rule names: the one matched, or one it overrides.
  const clang::FunctionDecl *Named;
  /// The function constructs the class whose constructor the rule names.
  bool IsFactory = false;
  /// How many of the factory's arguments come before the constructor's.
  unsigned Offset = 0;

  const Rule &rule() const { return *By->Of; }
  /// The parameter of \p F, the function matched, that \p V starts from.
  std::optional<unsigned> parameter(const clang::FunctionDecl *F,
                                    const Value &V) const;
  /// The template argument of \p F, or of its class, that \p V starts from.
  std::optional<clang::TemplateArgument>
  templateArgument(const clang::FunctionDecl *F, const Value &V) const;
};

/// A rule that names a map, a variable or a table.
struct StoreMatch {
  const Target *By;
  const clang::NamedDecl *Named;

  /// Whether each object, thread or instantiation has one of its own.
  bool hasInstances() const;
};

class Matcher {
public:
  /// Annotations add to \p Set as they are met.
  explicit Matcher(RuleSet &Set) : Set(Set) {}

  /// In order of precedence. Templates match only once they are instantiated.
  llvm::SmallVector<Match, 1> match(const clang::FunctionDecl *F);

  /// The rules of this form that have any of \p Names, which all stand for one
  /// thing. A registry has at most one.
  llvm::SmallVector<StoreMatch, 1>
  matchStore(llvm::ArrayRef<const clang::NamedDecl *> Names, StoreForm Form);

  /// Keeps \p R, which is what the rule of \p From means for one function.
  const Target *derive(const Target &From, Rule R);

  /// Whether a `spawns` rule names a method of \p Class or of one of its bases.
  bool isPool(const clang::CXXRecordDecl *Class);

  /// \p Class or the base of it whose method is the rule's `runs-in`.
  const clang::CXXRecordDecl *findRunner(const clang::CXXRecordDecl *Class,
                                         const Rule &R);

  /// What stays with a callable of \p Class as it is moved, as a member of
  /// `this`, if a rule knows. A task can then be kept by that address.
  const Value *findCarriedState(const clang::CXXRecordDecl *Class) const;

  /// Turns the annotations on \p D into rules, the first time they are seen.
  void readAnnotations(const clang::Decl *D);

  /// Where a source was written, if it is an annotation.
  clang::SourceLocation annotationLocation(const Source *S) const {
    return AnnotationLocations.lookup(S);
  }

private:
  using Matches = llvm::SmallVectorImpl<Match>;

  void indexNewTargets();
  llvm::SmallVector<const Target *, 4>
  wildcardsFor(const clang::FunctionDecl *F);
  void matchByName(const clang::FunctionDecl *F, Matches &Found);
  void matchDestructor(const clang::CXXDestructorDecl *F, Matches &Found);
  void matchMemberMaps(const clang::CXXDestructorDecl *F, Matches &Found);
  void matchFactory(const clang::FunctionDecl *F, Matches &Found);

  RuleSet &Set;
  size_t Indexed = 0, IndexedStores = 0;
  /// Targets by the last part of their name, since every function that a file
  /// uses is looked up.
  llvm::StringMap<llvm::SmallVector<const Target *, 1>> ByName;
  std::vector<const Target *> Wildcards;
  /// Those of them that could match within each outermost scope.
  llvm::DenseMap<const clang::NamedDecl *, llvm::SmallVector<const Target *, 4>>
      WildcardsByScope;
  /// The targets for which a class's destructor gets a hook.
  std::vector<const Target *> PerObject;
  /// Those that name a class whose destructor is a wait.
  std::vector<const Target *> Destructors;
  /// The last parts of the names of stores, since every assignment is looked
  /// up.
  llvm::StringSet<> StoreNames;
  bool HasStoreWildcard = false;
  std::deque<Target> Derived;
  llvm::StringSet<> Annotations;
  llvm::DenseMap<const Source *, clang::SourceLocation> AnnotationLocations;
};

} // namespace tasktrail::rules

#endif

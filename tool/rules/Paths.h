// Follows an expression back to the variable or the map that it stands for,
// through local references, accessors and iterators.

#ifndef TASKTRAIL_RULES_PATHS_H
#define TASKTRAIL_RULES_PATHS_H

#include "rules/Rules.h"
#include "clang/AST/ExprCXX.h"

namespace tasktrail::rules {

/// A call of a method or of a member operator. Whole is null for anything else.
struct MethodCall {
  explicit MethodCall(const clang::Stmt *Node);

  bool is(std::initializer_list<llvm::StringRef> Names) const {
    return llvm::is_contained(Names, Name);
  }
  bool isLookup() const { return is({"operator[]", "at"}); }
  /// The object is given as a raw pointer.
  bool isArrow() const { return Object->getType()->isPointerType(); }

  clang::CallExpr *Whole = nullptr;
  const clang::CXXMethodDecl *Method = nullptr;
  clang::Expr *Object = nullptr;
  llvm::StringRef Name;
};

/// \p E without parentheses and what the compiler added.
const clang::Expr *plain(const clang::Expr *E);
bool holdsMap(const clang::Expr *E);

struct Path {
  /// Local references, accessors, and last a variable or a member.
  llvm::SmallVector<const clang::NamedDecl *, 2> Names;
  /// If the object is a map inside the one that is named: the class of the
  /// container that holds it.
  const clang::CXXRecordDecl *InMap = nullptr;
  /// An iterator on the way is also given a place in some other map.
  bool IsUnsure = false;
};

/// The path to the object \p E, or to the one that it points to. \p Form is Map
/// or Variable.
Path pathTo(const clang::Expr *E, bool IsPointer, StoreForm Form);

/// The variable or member that an accessor always returns, or else null.
const clang::NamedDecl *accessedBy(const clang::FunctionDecl *Accessor);

/// What is done with the result of a map's method, such as `try_emplace`.
struct ResultUse {
  /// The element's value is named.
  bool ReachesValue = false;
  /// It is named other than to be read.
  bool MayChangeValue = false;
  /// It is assigned to in the call's own expression.
  bool AssignsValue = false;
  /// The flag that says whether the key was new is named.
  bool ReadsFlag = false;
};
using ResultUses = llvm::DenseMap<const clang::Expr *, ResultUse>;

/// By the call, for the code of \p Owner: a function, a variable or a field.
ResultUses resultUsesIn(const clang::Decl *Owner);

} // namespace tasktrail::rules

#endif

// Lists the choices that Clang made when it instantiated a callee, and all that
// it calls, for one type of callable.
//
// A choice is a function that was picked, the value of a constant or the type
// of a variable, each at its place in the template's source. If the callable
// and its wrapper have the same outline, no overload, specialization, trait or
// `if constexpr` can tell them apart.
//
// The standard library promises to treat all callables alike, so its own
// choices are left out. It is still walked, to find the user's code behind it.

#ifndef TASKTRAIL_PLUGIN_AST_OUTLINE_H
#define TASKTRAIL_PLUGIN_AST_OUTLINE_H

#include "plugin/ast/Dependence.h"
#include "plugin/ast/Obstacle.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace tasktrail::plugin {

class Outline {
public:
  /// \p Callee was instantiated for \p Callable, or for a wrapper of that.
  Outline(const clang::FunctionDecl *Callee, clang::QualType Callable);

  /// A use that no wrapper can stand in for, whatever its outline.
  const Verdict &obstacle() const { return Found; }
  /// The first choice that only one of the two has.
  Verdict findDifference(const Outline &Original) const;
  /// Whether the callable, or something that holds it, is put on the heap.
  bool allocates() const { return Allocates; }
  /// The first call of a free function that has nothing to do with the
  /// callable.
  const clang::CallExpr *outsideCall() const { return OutsideCall; }
  /// Whether a constant of that class was made for the callable's type.
  bool hasTable(const clang::CXXRecordDecl *Class) const;
  /// Whether \p Base is polymorphic, and has a subclass for the callable's
  /// type.
  bool hasSubclass(const clang::CXXRecordDecl *Base) const;

private:
  enum class Choice { Function, Constant, Type };
  using Key = std::pair<clang::SourceLocation, uint64_t>;

  void choose(clang::SourceLocation Where, Choice Kind, uint64_t Value);
  void chooseType(clang::SourceLocation Where, clang::QualType T);
  void refuse(clang::SourceLocation Where, const llvm::Twine &What);
  bool isOfCallable(const clang::Decl *Member) const;

  void read(const clang::Decl *D);
  void readFunction(const clang::FunctionDecl *F);
  void readClass(const clang::CXXRecordDecl *Class);
  void readLocal(const clang::Decl *D);
  void readStatement(const clang::Stmt *Node);
  bool readConstant(const clang::Expr *E);
  bool readCall(const clang::CallExpr *Call);
  void readNew(const clang::CXXNewExpr *New);
  void readCast(const clang::ExplicitCastExpr *Cast);
  void readLambda(const clang::LambdaExpr *Lambda);
  void refer(clang::SourceLocation Where, const clang::ValueDecl *D);
  void referToFunction(clang::SourceLocation Where,
                       const clang::FunctionDecl *F);
  bool asksSize(const clang::Stmt *Node);

  clang::ASTContext &Ctx;
  const clang::CXXRecordDecl *CallableClass;
  Dependence Depends;
  llvm::SetVector<const clang::Decl *> Reached;
  llvm::SmallVector<const clang::Stmt *, 32> Unread;
  llvm::SmallPtrSet<const clang::Decl *, 8> Asked;
  /// For a function of the standard library, the user's call that led to it.
  llvm::DenseMap<const clang::Decl *, clang::SourceLocation> LibraryCalls;
  const clang::Decl *InHand = nullptr;
  /// That declaration is the user's, so its choices count.
  bool IsOwnCode = false;

  llvm::MapVector<Key, Choice> Choices;
  Verdict Found;
  const clang::CallExpr *OutsideCall = nullptr;
  bool Allocates = false;
  /// The code has looked at the callable's size, or has room for it.
  bool KnowsSize = false;
  /// A placement new into memory whose size cannot be seen.
  clang::SourceLocation BlindPlacement;
};

} // namespace tasktrail::plugin

#endif

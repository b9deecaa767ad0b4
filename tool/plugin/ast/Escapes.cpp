// Each expression is classified from its operands up: it is the tracked object,
// a closure that refers to that object, or neither. An expression that is given
// one of the first two must be on this list, or the proof ends:
//
// - parentheses, a cast to a reference, std::move and std::forward pass it on;
// - a call of it, a test of it and a copy of the object use it up;
// - a local reference, or a parameter of a function whose body is visible, is
//   one more name for it, and is tracked in turn.

#include "plugin/ast/Escapes.h"
#include "plugin/ast/Call.h"
#include "rules/Names.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"
#include <map>

using namespace clang;

namespace tasktrail::plugin {

/// Deeper code is refused, so that the recursion cannot overflow the stack.
constexpr unsigned MaxDepth = 1000;

namespace {

enum class Is { Unrelated, Object, Closure };

class Tracker {
public:
  Tracker(Allowed Extra, const CXXRecordDecl *Class)
      : Extra(Extra), Class(Class) {}

  /// Returns what \p F returns, given \p Argument for that parameter.
  Is follow(const FunctionDecl *F, unsigned Index, Is Argument,
            SourceLocation CalledAt);
  Is refuse(SourceLocation Where, const Twine &What);
  Verdict Found;

private:
  Is visit(const Stmt *Node);
  Is visitCast(const CastExpr *Cast);
  Is visitLambda(const LambdaExpr *Lambda);
  Is visitCall(const Call &Site);
  Is useMember(const Expr *Object, const NamedDecl *Member);
  Is pass(const Call &Site, unsigned Index, Is Argument);
  void declare(const VarDecl *Variable);
  Is checkMove(const Expr *Result, Is Value);

  Allowed Extra;
  const CXXRecordDecl *Class;
  /// Another object of that class has been changed. It may be the caller's own
  /// under another name, which a stand-in would not notice.
  bool MayHaveChanged = false;
  unsigned Depth = 0;
  /// The names that the function in hand has for the object or a closure.
  llvm::DenseMap<const Decl *, Is> Names;
  /// What it returns. Null inside a lambda, whose result is not tracked.
  Is *Returned = nullptr;
  /// The user's call that led into the standard library, to report instead.
  SourceLocation LibraryCall;
  std::map<std::pair<const ParmVarDecl *, Is>, Is> Results;
};

} // namespace

/// The standard says that these store a copy. Their code is not read, as it
/// may pass the reference through a tuple on the way.
static bool storesCopy(const FunctionDecl *F) {
  if (!isInLibrary(F))
    return false;
  if (!isa<CXXMethodDecl>(F))
    return llvm::is_contained({"async", "bind", "bind_back", "bind_front"},
                              rules::simpleName(F));
  return (isa<CXXConstructorDecl>(F) ||
          F->getOverloadedOperator() == OO_Equal) &&
         llvm::is_contained({"copyable_function", "function", "jthread",
                             "move_only_function", "packaged_task", "thread"},
                            cast<CXXMethodDecl>(F)->getParent()->getName());
}

static bool copiesOrMoves(const FunctionDecl *F) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    return Constructor->isCopyOrMoveConstructor();
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return Method && (Method->isCopyAssignmentOperator() ||
                    Method->isMoveAssignmentOperator());
}

static bool mayBeOverridden(const FunctionDecl *F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return Method && Method->isVirtual() && !Method->hasAttr<FinalAttr>() &&
         !Method->getParent()->isEffectivelyFinal();
}

Is Tracker::refuse(SourceLocation Where, const Twine &What) {
  if (!Found && Extra != Allowed::AllButMembers)
    Found = {LibraryCall.isValid() ? LibraryCall : Where, What.str()};
  return Is::Unrelated;
}

Is Tracker::follow(const FunctionDecl *F, unsigned Index, Is Argument,
                   SourceLocation CalledAt) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    if (Constructor->isInheritingConstructor())
      F = Constructor->getInheritedConstructor().getConstructor();
  auto Opaque = [&](StringRef Why) {
    if (Extra == Allowed::AllButKeeping)
      return Is::Unrelated;
    return refuse(CalledAt, "may keep a reference to the callable, since '" +
                                rules::ruleName(F) + "' " + Why);
  };
  if (mayBeOverridden(F))
    return Opaque("is virtual");
  const FunctionDecl *Definition = nullptr;
  const Stmt *Body = F->getBody(Definition);
  if (!Body || Index >= Definition->getNumParams())
    return Opaque("is not defined in this file");
  if (isa<CoroutineBodyStmt>(Body))
    return Opaque("is a coroutine");

  const ParmVarDecl *Parameter = Definition->getParamDecl(Index);
  auto [Result, IsNew] =
      Results.try_emplace({Parameter, Argument}, Is::Unrelated);
  if (!IsNew)
    return Result->second;
  SourceLocation Entry = LibraryCall.isValid() ? LibraryCall : CalledAt;
  llvm::SaveAndRestore InLibrary(LibraryCall,
                                 isInLibrary(F) ? Entry : SourceLocation());
  llvm::SaveAndRestore OwnNames(Names, {{Parameter, Argument}});
  llvm::SaveAndRestore OwnResult(Returned, &Result->second);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      if (visit(Initializer->getInit()) != Is::Unrelated)
        refuse(Initializer->getSourceLocation(),
               "keeps a reference to the callable");
  visit(Body);
  return Result->second;
}

Is Tracker::checkMove(const Expr *Result, Is Value) {
  if (Value == Is::Object && Extra == Allowed::Nothing && Result->isXValue() &&
      !Result->getType().isConstQualified())
    return refuse(Result->getExprLoc(), "moves from the caller's own object");
  return Value;
}

Is Tracker::visitCast(const CastExpr *Cast) {
  Is Operand = visit(Cast->getSubExpr());
  if (Operand == Is::Unrelated)
    return Operand;
  switch (Cast->getCastKind()) {
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return checkMove(Cast, Operand);
  case CK_LValueToRValue:
  case CK_FunctionToPointerDecay:
  case CK_ToVoid:
    return Is::Unrelated;
  default:
    return refuse(Cast->getExprLoc(), "casts the callable to another type");
  }
}

/// The body is read only for what is captured by reference: a copy is the
/// closure's own.
Is Tracker::visitLambda(const LambdaExpr *Lambda) {
  llvm::DenseMap<const Decl *, Is> Captured;
  for (auto [Capture, Value] :
       llvm::zip(Lambda->captures(), Lambda->capture_inits()))
    if (Is Kind = visit(Value); Kind != Is::Unrelated)
      Captured[Capture.getCapturedVar()] = Kind;
  if (Captured.empty())
    return Is::Unrelated;
  if (isa<CoroutineBodyStmt>(Lambda->getBody()))
    return refuse(Lambda->getBeginLoc(),
                  "refers to the callable in a coroutine");
  llvm::SaveAndRestore OwnNames(Names, std::move(Captured));
  llvm::SaveAndRestore<Is *> NoResult(Returned, nullptr);
  visit(Lambda->getBody());
  return Is::Closure;
}

Is Tracker::useMember(const Expr *Object, const NamedDecl *Member) {
  if (visit(Object) == Is::Unrelated || Extra == Allowed::AllButKeeping ||
      isa<CXXConversionDecl>(Member) ||
      Member->getDeclName().getCXXOverloadedOperator() == OO_Call)
    return Is::Unrelated;
  bool AsksForContent = rules::simpleName(Member).starts_with("target");
  llvm::SaveAndRestore Strict(Extra, AsksForContent ? Allowed::Nothing : Extra);
  return refuse(Object->getExprLoc(), "uses the callable's member '" +
                                          Member->getNameAsString() + "'");
}

Is Tracker::pass(const Call &Site, unsigned Index, Is Argument) {
  const FunctionDecl *F = Site.Callee;
  SourceLocation Where = Site.Arguments[Index]->getExprLoc();
  switch (F->getBuiltinID()) {
  case Builtin::BImove:
  case Builtin::BImove_if_noexcept:
  case Builtin::BIforward:
  case Builtin::BIforward_like:
  case Builtin::BIas_const:
    return checkMove(Site.Whole, Argument);
  case Builtin::BIaddressof:
  case Builtin::BI__addressof:
  case Builtin::BI__builtin_addressof:
    return refuse(Where, "keeps a reference to the callable");
  default:
    break;
  }
  if (Argument == Is::Object && (copiesOrMoves(F) || storesCopy(F)))
    return Is::Unrelated;
  // A copy of a closure refers to the object as well.
  if (copiesOrMoves(F) && isa<CXXConstructorDecl>(F))
    return Argument;
  if (copiesOrMoves(F) || storesCopy(F))
    return refuse(Where, "keeps a reference to the callable");
  return follow(F, Index, Argument, Where);
}

/// Whether \p F can give an object of \p Class another content.
static bool replaces(const FunctionDecl *F, const CXXRecordDecl *Class) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F))
    if (declaresSameEntity(Method->getParent(), Class))
      return !Method->isConst() && !isa<CXXConstructorDecl>(F) &&
             F->getOverloadedOperator() != OO_Call;
  return !F->getBuiltinID() &&
         llvm::any_of(F->parameters(), [&](const ParmVarDecl *Parameter) {
           QualType T = Parameter->getType();
           return T->isLValueReferenceType() &&
                  !T->getPointeeType().isConstQualified() &&
                  declaresSameEntity(T->getPointeeCXXRecordDecl(), Class);
         });
}

Is Tracker::visitCall(const Call &Site) {
  if (const auto *Plain = dyn_cast<CallExpr>(Site.Whole)) {
    if (Plain->getNumArgs() != Site.Arguments.size())
      useMember(Plain->getArg(0), Site.Callee);
    else
      visit(Plain->getCallee());
  }
  Is Result = Is::Unrelated;
  bool IsGiven = false;
  for (auto [Index, Argument] : llvm::enumerate(Site.Arguments))
    if (Is Kind = visit(Argument); Kind != Is::Unrelated) {
      IsGiven = true;
      Result = std::max(Result, pass(Site, Index, Kind));
    }
  MayHaveChanged |= Extra == Allowed::Nothing && !IsGiven &&
                    LibraryCall.isInvalid() && replaces(Site.Callee, Class);
  return Result;
}

void Tracker::declare(const VarDecl *Variable) {
  Is Value = visit(Variable->getInit());
  if (Value == Is::Unrelated)
    return;
  if (!Variable->hasLocalStorage() || isa<DecompositionDecl>(Variable))
    refuse(Variable->getLocation(), "keeps a reference to the callable");
  Names[Variable] = Value;
}

Is Tracker::visit(const Stmt *Node) {
  if (!Node || Found || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(Node))
    return Is::Unrelated;
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth == MaxDepth)
    return refuse(Node->getBeginLoc(), "is nested too deeply to be read");

  if (const auto *Name = dyn_cast<DeclRefExpr>(Node)) {
    Is Named = Names.lookup(Name->getDecl());
    if (Named != Is::Unrelated && MayHaveChanged)
      return refuse(Name->getLocation(),
                    "may have changed the caller's own object before this use");
    return Named;
  }
  if (const auto *Cast = dyn_cast<CastExpr>(Node))
    return visitCast(Cast);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Node))
    return visitLambda(Lambda);
  if (const auto *Member = dyn_cast<MemberExpr>(Node))
    return useMember(Member->getBase(), Member->getMemberDecl());
  if (Call Site(const_cast<Stmt *>(Node)); Site.Callee)
    return visitCall(Site);
  if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *Local : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Local))
        declare(Variable);
    return Is::Unrelated;
  }

  Is Operand = Is::Unrelated;
  for (const Stmt *Child : Node->children())
    Operand = std::max(Operand, visit(Child));
  if (Operand == Is::Unrelated ||
      isa<ParenExpr, FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr,
          ConditionalOperator>(Node))
    return Operand;
  if (isa<ReturnStmt>(Node) && Returned)
    *Returned = std::max(*Returned, Operand);
  else if (!isa<CompoundStmt>(Node))
    refuse(Node->getBeginLoc(), "keeps a reference to the callable");
  return Is::Unrelated;
}

Verdict findEscape(const FunctionDecl *Callee, unsigned Index, Allowed Extra) {
  Tracker Uses(
      Extra, Callee->getParamDecl(Index)->getType()->getPointeeCXXRecordDecl());
  SourceLocation Where = Callee->getLocation();
  if (Uses.follow(Callee, Index, Is::Object, Where) != Is::Unrelated)
    Uses.refuse(Where, "returns a reference to the callable");
  return Uses.Found;
}

} // namespace tasktrail::plugin

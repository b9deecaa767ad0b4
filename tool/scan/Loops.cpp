// A rule that is wrong about where an array ends would read past that, so the
// loop's own condition must say: it tests the key, or it counts to a parameter.

#include "scan/Loops.h"
#include "rules/Names.h"
#include "scan/Expressions.h"
#include "scan/Shapes.h"
#include "scan/Signatures.h"
#include "scan/Words.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace tasktrail::scan {
namespace {

/// Follows one parameter.
class LoopReader {
public:
  LoopReader(const FunctionDecl *F, const ParmVarDecl *Array, std::string Key)
      : F(F), Array(Array), Key(std::move(Key)) {
    Cursors.insert(Array);
  }

  void walk(const Stmt *S);

  /// The parameter is taken for more than one element.
  bool Advances = false;
  std::optional<Loop> Found;

private:
  bool isAtCursor(const Expr *E) const;
  bool testsKey(const Expr *Condition) const;
  const ParmVarDecl *countIn(const Expr *Condition) const;
  void readLoop(const Expr *Condition, const Stmt *Body, bool IsOverRange);
  void readUses(const Stmt *S);

  const FunctionDecl *F;
  const ParmVarDecl *Array;
  std::string Key;
  /// The parameter, and the locals that point into its array.
  llvm::SmallPtrSet<const VarDecl *, 4> Cursors;
  bool Keeps = false, Searches = false;
};

} // namespace

/// Whether \p E is an element, a part of one or a pointer to one.
bool LoopReader::isAtCursor(const Expr *E) const {
  while (E) {
    E = bare(E);
    if (const VarDecl *Variable = variableOf(E))
      return Cursors.contains(Variable);
    const auto *Sum = dyn_cast<BinaryOperator>(E);
    std::optional<Access> Member = accessOf(E);
    E = Member                              ? Member->Base
        : Sum && Sum->getOpcode() == BO_Add ? Sum->getLHS()
                                            : operandOf(E);
  }
  return false;
}

bool LoopReader::testsKey(const Expr *Condition) const {
  Condition = bare(Condition);
  if (const auto *Test = dyn_cast<BinaryOperator>(Condition)) {
    if (Test->getOpcode() == BO_LAnd)
      return testsKey(Test->getRHS()) && isAtCursor(Test->getLHS());
    return Test->getOpcode() == BO_NE && testsKey(Test->getLHS()) &&
           Test->getRHS()->IgnoreParenCasts()->isNullPointerConstant(
               F->getASTContext(), Expr::NPC_ValueDependentIsNotNull);
  }
  std::optional<Access> Field = accessOf(Condition);
  return Field && StringRef(Key).ends_with("." + Field->Name) &&
         isAtCursor(Condition);
}

/// The `n` of `i < n`, `i != n`, `n--` or `n-- > 0`.
const ParmVarDecl *LoopReader::countIn(const Expr *Condition) const {
  const Expr *Bound = bare(Condition);
  const auto *Test = dyn_cast<BinaryOperator>(Bound);
  bool CountsUp = Test && llvm::is_contained({BO_LT, BO_NE}, Test->getOpcode());
  if (Test)
    Bound = bare(CountsUp ? Test->getRHS() : Test->getLHS());
  if (const auto *Down = dyn_cast<UnaryOperator>(Bound);
      Down && Down->getOpcode() == UO_PostDec)
    Bound = bare(Down->getSubExpr());
  else if (!CountsUp)
    return nullptr;
  const auto *Count = dyn_cast_or_null<ParmVarDecl>(variableOf(Bound));
  return Count && Count->getType()->isIntegerType() ? Count : nullptr;
}

/// A loop that registers hands on each element or its callback. One that looks
/// for an element leaves early, and one that runs them calls the callback.
void LoopReader::readUses(const Stmt *S) {
  if (!S)
    return;
  const auto *Call = dyn_cast<CallExpr>(S);
  const auto *E = dyn_cast<Expr>(S);
  Searches |= isa<BreakStmt>(S) || (Call && !Call->getDirectCallee() &&
                                    isAtCursor(Call->getCallee()));
  if (const auto *Return = dyn_cast<ReturnStmt>(S))
    Searches |= Return->getRetValue() && isAtCursor(Return->getRetValue());
  if (E && !Call && !E->getType().isNull() && isAtCursor(E)) {
    const auto *Step = dyn_cast<UnaryOperator>(E);
    Keeps |= isFactory(bare(E)->getType()) &&
             !(Step && Step->isIncrementDecrementOp());
    return;
  }
  for (const Stmt *Child : S->children())
    readUses(Child);
}

void LoopReader::readLoop(const Expr *Condition, const Stmt *Body,
                          bool IsOverRange) {
  const ParmVarDecl *Count = Condition ? countIn(Condition) : nullptr;
  if (Found || !Advances ||
      !(IsOverRange || Count || (Condition && testsKey(Condition))))
    return;
  Keeps = Searches = false;
  readUses(Body);
  if (Keeps && (!Searches || isNamedLikeRegistry(F)))
    Found = {Array->getFunctionScopeIndex(), parameterValue(Array), Key,
             Count ? parameterValue(Count) : ""};
}

void LoopReader::walk(const Stmt *S) {
  if (!S)
    return;
  const auto *Range = dyn_cast<CXXForRangeStmt>(S);
  if (Range && variableOf(bare(Range->getRangeInit())) == Array) {
    Cursors.insert(Range->getLoopVariable());
    Advances = true;
    return readLoop(nullptr, Range->getBody(), /*IsOverRange=*/true);
  }
  for (const Stmt *Child : S->children())
    walk(Child);

  if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Local = dyn_cast<VarDecl>(D);
          Local && Local->hasInit() && isFactory(Local->getType()) &&
          isAtCursor(Local->getInit()))
        Cursors.insert(Local);
  } else if (const auto *Assign = dyn_cast<BinaryOperator>(S)) {
    const VarDecl *Left = variableOf(bare(Assign->getLHS()));
    if (Left && Left->hasLocalStorage() && Assign->getOpcode() == BO_Assign &&
        isAtCursor(Assign->getRHS()))
      Cursors.insert(Left);
    Advances |= Assign->isAdditiveOp() || Assign->isCompoundAssignmentOp()
                    ? Cursors.contains(Left) && Left->getType()->isPointerType()
                    : false;
  } else if (const auto *Step = dyn_cast<UnaryOperator>(S)) {
    Advances |= Step->isIncrementOp() &&
                Cursors.contains(variableOf(bare(Step->getSubExpr())));
  } else if (const auto *Index = dyn_cast<ArraySubscriptExpr>(S)) {
    Advances |= variableOf(bare(Index->getBase())) == Array;
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    readLoop(For->getCond(), For->getBody(), /*IsOverRange=*/false);
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    readLoop(While->getCond(), While->getBody(), /*IsOverRange=*/false);
  }
}

void readLoops(const FunctionDecl *F, Function &Known) {
  bool MayAdd = !Words(rules::simpleName(F))
                     .has("find lookup get print dump help usage show free "
                          "unregister deregister remove destroy");
  for (const ParmVarDecl *P : F->parameters()) {
    QualType Element = elementOf(P->getType());
    std::string Key = isFactory(Element) ? nameField(Element) : "";
    if (Key.empty())
      continue;
    LoopReader Reader(F, P, Key);
    Reader.walk(F->getBody());
    if (MayAdd && !Known.Loops)
      Known.Loops = Reader.Found;
    if (!Reader.Advances || Known.Loops)
      continue;
    Known.HasOpenLoop = true;
    if (Known.Inserts &&
        Known.Inserts->KeyParameter == P->getFunctionScopeIndex())
      Known.Inserts.reset();
  }
}

} // namespace tasktrail::scan

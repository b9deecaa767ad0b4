#include "scan/Guards.h"
#include "scan/Containers.h"
#include "scan/Expressions.h"
#include "scan/Words.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tasktrail::scan {

namespace {
/// A condition that asks only whether a map has a key.
struct Search {
  Insert Of;
  bool TrueIfFound;
};
} // namespace

/// The map and key of a call of one of those methods, or of a local variable
/// that holds its result.
static std::optional<Insert> lookupOf(const FunctionDecl *F, const Expr *E,
                                      StringRef Methods) {
  if (const VarDecl *Result = variableOf(bare(E));
      Result && Result->isLocalVarDecl() && Result->hasInit())
    E = Result->getInit();
  const auto *Call = dyn_cast<CallExpr>(bare(E));
  std::optional<Access> Method =
      Call ? accessOf(Call->getCallee()) : std::nullopt;
  if (!Method || !Method->Base || Call->getNumArgs() != 1 ||
      !Words(Method->Name).without(Methods).empty())
    return std::nullopt;
  return describeInsert(F, Method->Base, Call->getArg(0));
}

static std::optional<Search> searchOf(const FunctionDecl *F,
                                      const Expr *Condition) {
  constexpr StringRef Counts = "count contains";
  const Expr *E = bare(Condition);
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    E = bare(Rewritten->getSemanticForm());
  if (std::optional<Insert> Counted = lookupOf(F, E, Counts))
    return Search{*Counted, true};

  OverloadedOperatorKind Operator = OO_None;
  SmallVector<const Expr *, 2> Sides;
  if (const auto *Not = dyn_cast<UnaryOperator>(E)) {
    Operator = UnaryOperator::getOverloadedOperator(Not->getOpcode());
    Sides = {Not->getSubExpr()};
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    Operator = BinaryOperator::getOverloadedOperator(Binary->getOpcode());
    Sides = {Binary->getLHS(), Binary->getRHS()};
  } else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E)) {
    Operator = Call->getOperator();
    llvm::append_range(Sides, argumentsOf(Call));
  }
  if (Operator == OO_Exclaim) {
    std::optional<Search> Inner = searchOf(F, Sides[0]);
    if (Inner)
      Inner->TrueIfFound ^= true;
    return Inner;
  }
  if (!llvm::is_contained({OO_EqualEqual, OO_ExclaimEqual, OO_Greater},
                          Operator))
    return std::nullopt;
  // The right side must be what a search gives for an absent key.
  const auto *Number = dyn_cast<IntegerLiteral>(bare(Sides[1]));
  const auto *Call = dyn_cast<CallExpr>(bare(Sides[1]));
  std::optional<Access> End = Call ? accessOf(Call->getCallee()) : std::nullopt;
  std::optional<Insert> Of;
  if (Number && Number->getValue().isZero())
    Of = lookupOf(F, Sides[0], Counts);
  else if (End && Words(End->Name).has("end cend"))
    Of = lookupOf(F, Sides[0], "find");
  if (!Of)
    return std::nullopt;
  return Search{*Of, Operator != OO_EqualEqual};
}

static const Stmt *lastStatementOf(const Stmt *S) {
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S))
    return Block->body_empty() ? nullptr : lastStatementOf(Block->body_back());
  const auto *E = dyn_cast_or_null<Expr>(S);
  return E ? E->IgnoreImplicit() : S;
}

void readGuard(const Guard &G, Insert &Add) {
  const auto &[If, HoldsInsert, F, From, Inserted] = G;
  std::optional<Search> Test =
      If->getCond() ? searchOf(F, If->getCond()) : std::nullopt;
  if (!Test || Test->Of.Container != Add.Container || Test->Of.Key != Add.Key)
    return;
  const Stmt *IfFound = Test->TrueIfFound ? If->getThen() : If->getElse();
  const Stmt *Last = lastStatementOf(IfFound);
  const auto *Call = dyn_cast_or_null<CallExpr>(Last);
  if (Call && calls(Call, {"abort", "exit", "_Exit", "terminate"})) {
    Add.Duplicates = "fatal";
    return;
  }
  bool Throws = isa_and_nonnull<CXXThrowExpr>(Last);
  bool Leaves = Throws || isa_and_nonnull<ReturnStmt>(Last);
  if (!Leaves && !(HoldsInsert && If == lastStatementOf(F->getBody())))
    return;
  // A function that is given no value may hand out the entry that it found, for
  // the caller to fill in again, so that the second add has its effect too.
  QualType Result = F->getReturnType();
  bool MayChangeEntry =
      Inserted ? From.of(IfFound) & Inserted
               : !Throws && (From.of(IfFound) || !(Result->isVoidType() ||
                                                   Result->isIntegerType()));
  if (!MayChangeEntry)
    Add.Duplicates = "first-wins";
}

} // namespace tasktrail::scan

// A map is known by its methods' names, so any library's will do.

#include "rules/Changes.h"
#include "rules/Names.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tasktrail::rules {

using Effect = Change::Effect;

/// The left side of a plain assignment.
static Expr *assignedBy(Stmt *Node) {
  if (auto *Builtin = dyn_cast<BinaryOperator>(Node))
    return Builtin->getOpcode() == BO_Assign ? Builtin->getLHS() : nullptr;
  auto *Call = dyn_cast<CXXOperatorCallExpr>(Node);
  return Call && Call->getOperator() == OO_Equal ? Call->getArg(0) : nullptr;
}

/// The operand that `++`, `--` or a compound assignment changes.
static const Expr *updatedBy(const Stmt *Node) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(Node))
    return Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(Node))
    return Compound->getLHS();
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(Node);
  return Call && (Call->isAssignmentOp() ||
                  Call->getOperator() == OO_PlusPlus ||
                  Call->getOperator() == OO_MinusMinus)
             ? Call->getArg(0)
             : nullptr;
}

/// Whether the call leaves the keys as they are. The names are those of the
/// standard library, Abseil, Boost, oneTBB, LLVM and Qt.
static bool keepsKeys(const MethodCall &Call) {
  return Call.Method->isConst() || isa<CXXConversionDecl>(Call.Method) ||
         Call.isLookup() || Call.is({"operator*", "operator->"}) ||
         // Lookups.
         Call.is({"find", "find_as", "count", "contains", "equal_range",
                  "lower_bound", "upper_bound", "lowerBound", "upperBound",
                  "visit", "size", "empty"}) ||
         // Iteration.
         Call.is({"begin", "end", "rbegin", "rend", "front", "back", "first",
                  "last", "nth", "range", "keys", "values", "unsafe_begin",
                  "unsafe_end", "keyValueBegin", "keyValueEnd",
                  "asKeyValueRange", "visit_all", "visit_while"}) ||
         // Capacity.
         Call.is({"reserve", "rehash", "max_load_factor", "shrink_to_fit",
                  "squeeze", "detach"});
}

namespace {

class ChangeFinder {
public:
  explicit ChangeFinder(StoreForm Form) : Form(Form) {}

  void readVariable(Stmt *Node);
  void readMap(Stmt *Node);

  SmallVector<Change, 1> Found;

private:
  void add(const Expr *Object, bool IsPointer, Effect Does, Expr *At,
           const Twine &Why = "");
  void readElement(const Expr *Changed);
  void readMethod(const MethodCall &Call);
  void readArguments(CallExpr *Call);

  StoreForm Form;
};

} // namespace

void ChangeFinder::add(const Expr *Object, bool IsPointer, Effect Does,
                       Expr *At, const Twine &Why) {
  Path To = pathTo(Object, IsPointer, Form);
  if (To.IsUnsure)
    Found.push_back({Effect::Unknown, At, nullptr, To,
                     "the iterator may be of another map"});
  else if (!To.Names.empty())
    Found.push_back({Does, At, nullptr, To, Why.str()});
}

/// Whatever is given a reference or a pointer may change what that refers to.
void ChangeFinder::readArguments(CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || isa<CXXOperatorCallExpr>(Call))
    return;
  StringRef Name = simpleName(Callee);
  bool MovesMap = Form == StoreForm::Map && Name == "move";
  if (Callee->isInStdNamespace() && !MovesMap &&
      !llvm::is_contained({"swap", "exchange", "erase_if", "inserter", "ref"},
                          Name))
    return;
  for (auto [Parameter, Argument] :
       llvm::zip(Callee->parameters(), Call->arguments())) {
    QualType Target = Parameter->getType()->getPointeeType();
    if (Target.isNull() || Target.isConstQualified())
      continue;
    bool IsPointer = Parameter->getType()->isPointerType();
    const Expr *Given = Argument;
    const auto *Address = dyn_cast<UnaryOperator>(plain(Given));
    if (IsPointer && Address && Address->getOpcode() == UO_AddrOf) {
      Given = Address->getSubExpr();
      IsPointer = false;
    }
    if (!IsPointer || Form == StoreForm::Map)
      add(Given, IsPointer, Effect::Unknown, Call,
          "it is passed to '" + ruleName(Callee) + "', which may change it");
  }
}

void ChangeFinder::readVariable(Stmt *Node) {
  MethodCall Call(Node);
  if (Expr *Left = assignedBy(Node))
    add(Left, false, Effect::Assign, cast<Expr>(Node));
  else if (Call.is({"store", "exchange", "reset", "emplace"}) &&
           Call.Whole->getNumArgs() && !Call.isArrow())
    add(Call.Object, false, Effect::Assign, Call.Whole);
  else if (auto *Other = dyn_cast<CallExpr>(Node))
    readArguments(Other);
}

/// `m[k]` adds its key when it is not there, but so does a mere lookup.
void ChangeFinder::readElement(const Expr *Changed) {
  Changed = plain(Changed);
  while (const auto *Part = dyn_cast<MemberExpr>(Changed)) {
    if (Part->isArrow())
      return;
    Changed = plain(Part->getBase());
  }
  if (MethodCall Call(Changed); Call.is({"operator[]"}) && !holdsMap(Changed))
    add(Call.Object, Call.isArrow(), Effect::Unknown, Call.Whole,
        "the element is changed in place, which may or may not add it");
}

void ChangeFinder::readMethod(const MethodCall &Call) {
  auto Add = [&](Effect Does, const Twine &Why = "") {
    add(Call.Object, Call.isArrow(), Does, Call.Whole, Why);
  };
  if (Call.is({"insert", "emplace", "emplace_hint", "try_emplace"}))
    Add(Effect::Insert);
  else if (Call.is({"insert_or_assign"}))
    Add(Effect::Assign);
  else if (Call.is({"erase", "extract", "remove", "take", "unsafe_erase",
                    "unsafe_extract"}))
    Add(Effect::Erase);
  else if (Call.is({"clear"}))
    Add(Effect::Clear);
  else if (Call.is(
               {"swap", "merge", "insert_range", "push_back", "emplace_back"}))
    Add(Effect::Unknown, "'" + Call.Name + "' is given no key");
  else if (!keepsKeys(Call))
    Add(Effect::Unknown,
        "'" + Call.Name + "' may add or remove keys that cannot be told");
  if (!Call.isArrow() && !Call.Method->isConst() &&
      !Call.Method->isOverloadedOperator())
    readElement(Call.Object);
}

void ChangeFinder::readMap(Stmt *Node) {
  if (Expr *Left = assignedBy(Node)) {
    const auto *Builtin = dyn_cast<ArraySubscriptExpr>(plain(Left));
    if (MethodCall Call(plain(Left)); Call.isLookup()) {
      add(Call.Object, Call.isArrow(), Effect::Assign, Call.Whole);
      if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Node))
        for (Change &Made : Found)
          Made.Assigned = Operator->getArg(1);
      return;
    }
    if (Builtin)
      add(Builtin->getBase(), false, Effect::Unknown, Left,
          "it is an array, and no map");
    else if (holdsMap(Left))
      add(Left, false, Effect::Unknown, Left, "the whole map is assigned");
    return readElement(Left);
  }
  if (const Expr *Operand = updatedBy(Node))
    readElement(Operand);
  if (MethodCall Call(Node); Call.Whole)
    readMethod(Call);
  if (auto *Call = dyn_cast<CallExpr>(Node))
    readArguments(Call);
  if (const auto *Declared = dyn_cast<DeclStmt>(Node))
    for (const Decl *D : Declared->decls())
      if (const auto *Local = dyn_cast<VarDecl>(D);
          Local && Local->hasInit() && !Local->isImplicit() &&
          Local->getType()->isReferenceType() &&
          !Local->getType()->getPointeeType().isConstQualified())
        readElement(Local->getInit());
}

SmallVector<Change, 1> changesIn(Stmt *Node, StoreForm Form) {
  ChangeFinder Finder(Form);
  if (Form == StoreForm::Map)
    Finder.readMap(Node);
  else
    Finder.readVariable(Node);
  return std::move(Finder.Found);
}

} // namespace tasktrail::rules

// One pass over the body, in source order, with no regard for control flow.
//
// Each local variable carries the set of parameters that it was made from, so a
// callable is still followed once it is inside a lambda or a packaged_task.
// Containers are recognized by the names of their methods, which works for any
// library's containers and in templates that were never instantiated.

#include "scan/Flow.h"
#include "rules/Names.h"
#include "scan/Expressions.h"
#include "scan/Shapes.h"
#include "scan/Signatures.h"
#include "scan/Words.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace tasktrail::scan {
namespace {

/// Bit N stands for parameter N.
using Parameters = uint64_t;

/// A container that outlives the call.
struct Container {
  std::string Name;
  /// The value that tells it from others of that name, if there can be any.
  std::string Instance = "";
};

struct KeyValue {
  std::string Text;
  unsigned Parameter;
};

/// A condition that asks only whether a map has a key.
struct Search {
  Insert Of;
  bool TrueIfFound;
};

class BodyReader {
public:
  BodyReader(const FunctionDecl *F, Function &Known,
             std::set<std::string> &Drained)
      : F(F), Known(Known), Drained(Drained) {}

  void read();

private:
  void walk(const Stmt *S);
  void readAssignment(const Expr *Left, const Expr *Right);
  void readMethodCall(const Access &Method, ArrayRef<const Expr *> Arguments);
  void readForwards(const NamedDecl *Callee, ArrayRef<const Expr *> Arguments);
  void noteInsert(const Expr *Map, const Expr *Key,
                  ArrayRef<const Expr *> Values, StringRef Duplicates);
  std::optional<Insert> describe(const Expr *Map, const Expr *Key) const;
  void taint(const Expr *Target, Parameters With);
  std::optional<Insert> lookupOf(const Expr *E, StringRef Methods) const;
  std::optional<Search> searchOf(const Expr *Condition) const;
  void readGuard(const IfStmt *If, bool HoldsInsert);

  Parameters madeFrom(const Stmt *S) const;
  std::optional<Container> storeOf(const Expr *E, int Depth = 0) const;
  std::optional<KeyValue> keyOf(const Expr *E, int Depth = 0) const;

  const FunctionDecl *F;
  Function &Known;
  std::set<std::string> &Drained;
  llvm::DenseMap<const Decl *, Parameters> Origins;
  std::set<std::string> Searched;
  /// What the inserted value is made from, other than its key.
  Parameters Inserted = 0;
  bool Wakes = false;
  unsigned Returns = 0;
  /// A function or pointer named after compiling, whose result is returned.
  std::string LeftTo;
};

} // namespace

bool isImplementation(const FunctionDecl *F) {
  const NamedDecl *Outermost = F;
  for (const DeclContext *Scope = F->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope))
      Outermost = Named;
  StringRef Name = rules::simpleName(Outermost);
  return Name == "std" || Name.starts_with("__");
}

static Words typeWords(const Expr *E) {
  QualType T = E->getType();
  if (!T.isNull() && T->isPointerType())
    T = T->getPointeeType();
  const CXXRecordDecl *Class = classOf(T);
  return Words(Class ? rules::simpleName(Class) : "");
}

static bool holdsKey(const Expr *E) {
  return !E->getType().isNull() && isKey(E->getType());
}

Parameters BodyReader::madeFrom(const Stmt *S) const {
  if (!S)
    return 0;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
    return Origins.lookup(Reference->getDecl());
  Parameters Found = 0;
  for (const Stmt *Child : S->children())
    Found |= madeFrom(Child);
  return Found;
}

std::optional<Container> BodyReader::storeOf(const Expr *E, int Depth) const {
  // A variable's initializer may mention the variable.
  if (Depth == 16)
    return std::nullopt;
  E = bare(E);
  if (const VarDecl *Variable = variableOf(E)) {
    if (Variable->hasGlobalStorage())
      return Container{rules::ruleName(Variable)};
    QualType T = Variable->getType();
    if (isa<ParmVarDecl>(Variable))
      // A C function's object is its first parameter.
      return !isa<CXXMethodDecl>(F) && T->isPointerType() &&
                     F->getNumParams() && Variable == F->getParamDecl(0)
                 ? std::optional(Container{T.getAsString(),
                                           parameterValue(F->getParamDecl(0))})
                 : std::nullopt;
    if (Variable->hasInit() && (T->isReferenceType() || T->isPointerType()))
      return storeOf(Variable->getInit(), Depth + 1);
    return std::nullopt;
  }
  if (std::optional<Access> Member = accessOf(E)) {
    const auto *Class = dyn_cast<CXXRecordDecl>(F->getDeclContext());
    std::optional<Container> Outer =
        Member->Base ? storeOf(Member->Base, Depth + 1)
                     : Container{Class ? rules::ruleName(Class) : "",
                                 isa<CXXConstructorDecl>(F) ? "" : "this"};
    if (Outer && Member->Member)
      Outer->Name = rules::ruleName(Member->Member);
    else if (Outer)
      Outer->Name += "::" + Member->Name;
    return Outer;
  }
  if (const Expr *Operand = operandOf(E))
    return storeOf(Operand, Depth + 1);
  // An accessor, such as `instance()`.
  if (const auto *Call = dyn_cast<CallExpr>(E); Call && !Call->getNumArgs())
    if (const NamedDecl *Callee = calleeOf(Call))
      return Container{rules::ruleName(Callee)};
  return std::nullopt;
}

/// The expression in the rules' value language, if it can be written there.
std::optional<KeyValue> BodyReader::keyOf(const Expr *E, int Depth) const {
  if (Depth == 8)
    return std::nullopt;
  E = bare(E);
  if (const VarDecl *Variable = variableOf(E)) {
    const auto *P = dyn_cast<ParmVarDecl>(Variable);
    if (P && llvm::is_contained(F->parameters(), P))
      return KeyValue{parameterValue(P), P->getFunctionScopeIndex()};
    return Variable->isLocalVarDecl() && Variable->hasInit()
               ? keyOf(Variable->getInit(), Depth + 1)
               : std::nullopt;
  }
  const auto *Call = dyn_cast<CallExpr>(E);
  if (const auto *Arrow = dyn_cast<CXXOperatorCallExpr>(E))
    return Arrow->getOperator() == OO_Arrow ? keyOf(Arrow->getArg(0), Depth + 1)
                                            : std::nullopt;
  // A key that is tidied first, as by toLower(name), is near enough.
  if (Call && Call->getNumArgs() == 1 &&
      isText(bare(Call->getArg(0))->getType()))
    return keyOf(Call->getArg(0), Depth + 1);
  std::optional<Access> Step = accessOf(Call ? Call->getCallee() : E);
  if (!Step || !Step->Base || (Call && Call->getNumArgs()))
    return std::nullopt;
  std::optional<KeyValue> Key = keyOf(Step->Base, Depth + 1);
  if (!Key || isText(bare(Step->Base)->getType()))
    return Key;
  if (Step->Member &&
      !llvm::is_contained({AS_public, AS_none}, Step->Member->getAccess()))
    return std::nullopt;
  Key->Text += (Step->IsArrow ? "->" : ".") + Step->Name + (Call ? "()" : "");
  return Key;
}

/// The map and the key of `Map[Key]`, with the keys of all the maps around it.
std::optional<Insert> BodyReader::describe(const Expr *Map,
                                           const Expr *Key) const {
  Insert Found;
  for (int Depth = 0; Depth != 16; ++Depth) {
    if (Key) {
      std::optional<KeyValue> Part = keyOf(Key);
      QualType T = bare(Key)->getType();
      const auto *Literal = dyn_cast<StringLiteral>(bare(Key));
      if (Depth && Literal && Literal->isOrdinary() &&
          isValidAsciiIdentifier(Literal->getString()))
        Part = {Literal->getString().str(), 0};
      if (!Part || !(isKey(T) || T->isDependentType()))
        return std::nullopt;
      if (!Depth)
        Found.KeyParameter = Part->Parameter;
      Found.Key.insert(Found.Key.begin(), Part->Text);
    }
    Map = bare(Map);
    const VarDecl *Alias = variableOf(Map);
    const auto *Call = dyn_cast<CallExpr>(Map);
    std::optional<Access> Method =
        Call ? accessOf(Call->getCallee()) : std::nullopt;
    if (subscriptOf(Map).first)
      std::tie(Map, Key) = subscriptOf(Map);
    else if (Method && Method->Base && Method->Name == "at" &&
             Call->getNumArgs())
      std::tie(Map, Key) = std::pair(Method->Base, Call->getArg(0));
    else if (Alias && Alias->isLocalVarDecl() && Alias->hasInit() &&
             Alias->getType()->isReferenceType())
      std::tie(Map, Key) = std::pair(Alias->getInit(), nullptr);
    else
      break;
  }
  // An inner map that an iterator or an accessor leads to has a key too.
  std::optional<Container> Into = storeOf(Map);
  const auto *Chooser = dyn_cast<CallExpr>(bare(Map));
  if (!Into || StringRef(Into->Name).starts_with("std::") ||
      (Chooser && Chooser->getNumArgs() && !isa<CXXOperatorCallExpr>(Chooser)))
    return std::nullopt;
  Found.Container = Into->Name;
  Found.Instance = Into->Instance;
  return Found;
}

void BodyReader::noteInsert(const Expr *Map, const Expr *Key,
                            ArrayRef<const Expr *> Values,
                            StringRef Duplicates) {
  std::optional<Insert> Add = describe(Map, Key);
  if (Known.Inserts || !Add || Values.empty())
    return;
  bool IsNamed = isNamedLikeRegistry(F);
  QualType KeyType = bare(Key)->getType();
  if (!isText(KeyType) &&
      !(IsNamed && (isKey(KeyType) || KeyType->isDependentType())))
    return;
  // A cache inserts by key as well, but is no registry.
  Words Name(rules::simpleName(F));
  if (Name.has("get find lookup load cache cached") ||
      Words(Add->Container).has("cache"))
    return;
  auto HoldsFactory = [&](const Expr *E) {
    return isFactory(bare(E)->getType()) ||
           llvm::any_of(F->parameters(), [&](const ParmVarDecl *P) {
             return (madeFrom(E) & Origins.lookup(P)) &&
                    isFactory(P->getType());
           });
  };
  if (!IsNamed && llvm::none_of(Values, HoldsFactory))
    return;
  // After a search, what happens to a duplicate is up to the code.
  if (Searched.count(Add->Container) || typeWords(Map).has("multimap multi"))
    Duplicates = "";
  Add->Duplicates = Duplicates;
  for (const Expr *Value : Values)
    Inserted |= madeFrom(Value);
  if (const ParmVarDecl *P = F->getParamDecl(Add->KeyParameter);
      isKey(P->getType()))
    Inserted &= ~Origins.lookup(P);
  Known.Inserts = std::move(Add);
}

/// Marks the local variable that \p Target is part of.
void BodyReader::taint(const Expr *Target, Parameters With) {
  while (Target && With) {
    Target = bare(Target);
    if (const VarDecl *Variable = variableOf(Target);
        Variable && Variable->isLocalVarDecl())
      Origins[Variable] |= With;
    std::optional<Access> Member = accessOf(Target);
    Target = Member ? Member->Base : operandOf(Target);
  }
}

void BodyReader::readAssignment(const Expr *Left, const Expr *Right) {
  taint(Left, madeFrom(Right));
  if (auto [Map, Key] = subscriptOf(bare(Left));
      Map && typeWords(Map).has("map hash dict dictionary table"))
    noteInsert(Map, Key, Right, "last-wins");
}

void BodyReader::readMethodCall(const Access &Method,
                                ArrayRef<const Expr *> Arguments) {
  Words Verb(Method.Name);
  Wakes |= Verb.startsWith("notify signal wake wakeup broadcast");
  // A loop may take all that is waiting at once, by a swap with a local.
  if (Method.Name == "swap" && Method.Base && Arguments.size() == 1)
    for (auto [Own, Other] : {std::pair(Method.Base, Arguments[0]),
                              std::pair(Arguments[0], Method.Base)})
      if (std::optional<Container> Emptied = storeOf(Own);
          Emptied &&
          Words(Emptied->Name).has("pending tasks jobs work posted") &&
          variableOf(bare(Other)))
        Drained.insert(Emptied->Name);
  if (!Method.Base)
    return;
  Parameters Passed = 0;
  for (const Expr *Argument : Arguments)
    Passed |= madeFrom(Argument);
  taint(Method.Base, Passed);
  std::optional<Container> Held = storeOf(Method.Base);
  if (!Held)
    return;

  Words Type = typeWords(Method.Base->IgnoreImplicit());
  if (Verb.has("pop dequeue steal"))
    Drained.insert(Held->Name);
  if (Verb.startsWith("find count contains"))
    Searched.insert(Held->Name);
  if (Arguments.empty())
    return;
  if (Verb.startsWith("erase remove") && !Known.Erases)
    Known.Erases = describe(Method.Base, Arguments[0]);

  // A pair or an entry may be built in the call.
  const Expr *First = bare(Arguments[0]);
  if (Arguments.size() == 1 &&
      (!isa<CallExpr>(First) || calls(First, {"make_pair"})) &&
      !argumentsOf(First).empty())
    Arguments = argumentsOf(First);
  bool IsAppend = Verb.has("push enqueue emplace append");
  if (Type.has("map multimap hash dict dictionary table")) {
    if (Verb.has("insert emplace"))
      noteInsert(Method.Base, Arguments[0], Arguments.drop_front(),
                 Verb.has("assign") ? "last-wins" : "first-wins");
  } else if (IsAppend) {
    if (isNamedLikeRegistry(F))
      noteInsert(Method.Base, Arguments[0], Arguments.drop_front(), "");
    bool IsQueue =
        Verb.has("enqueue") || Type.has("queue") ||
        Words(StringRef(Held->Name).rsplit(':').second).has("queue queues");
    for (unsigned I = 0; I != 64; ++I)
      if (Passed >> I & 1)
        Known.Appends.emplace(I, Append{Held->Name, IsQueue});
  }
}

void BodyReader::readForwards(const NamedDecl *Callee,
                              ArrayRef<const Expr *> Arguments) {
  const FunctionDecl *Target = Callee ? Callee->getAsFunction() : nullptr;
  if (!Target)
    return;
  Wakes |= Words(rules::simpleName(Target))
               .has("notify signal wake wakeup broadcast");
  if (isImplementation(Target) || Target->isOverloadedOperator())
    return;
  Known.Callees.insert(rules::ruleName(Target));
  for (auto [To, Argument] : llvm::enumerate(Arguments))
    for (Parameters Left = madeFrom(Argument); Left; Left &= Left - 1)
      Known.Forwards.insert({unsigned(llvm::countr_zero(Left)),
                             rules::ruleName(Target), unsigned(To),
                             holdsKey(Argument)});
}

void BodyReader::walk(const Stmt *S) {
  if (!S)
    return;
  for (const Stmt *Child : S->children())
    walk(Child);

  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
  if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D)) {
        Parameters From = madeFrom(Variable->getInit());
        Origins[Variable] = From;
      }
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    ++Returns;
    const auto *Call = Return->getRetValue()
                           ? dyn_cast<CallExpr>(bare(Return->getRetValue()))
                           : nullptr;
    if (const NamedDecl *Callee = Call ? calleeOf(Call) : nullptr;
        Callee && Words(rules::simpleName(Callee)).has("compile"))
      LeftTo = rules::ruleName(Callee);
  } else if (const auto *Assign = dyn_cast<BinaryOperator>(S)) {
    if (Assign->getOpcode() == BO_Assign)
      readAssignment(Assign->getLHS(), Assign->getRHS());
  } else if (Operator) {
    if (Operator->getOperator() == OO_Equal)
      readAssignment(Operator->getArg(0), Operator->getArg(1));
  } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
    if (std::optional<Access> Method = accessOf(Call->getCallee()))
      readMethodCall(*Method, argumentsOf(Call));
    readForwards(calleeOf(Call), argumentsOf(Call));
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    if (!Construct->getConstructor()->isCopyOrMoveConstructor())
      readForwards(Construct->getConstructor(), argumentsOf(Construct));
  }
}

/// The map and key of a call of one of those methods, or of a local variable
/// that holds its result.
std::optional<Insert> BodyReader::lookupOf(const Expr *E,
                                           StringRef Methods) const {
  if (const VarDecl *Result = variableOf(bare(E));
      Result && Result->isLocalVarDecl() && Result->hasInit())
    E = Result->getInit();
  const auto *Call = dyn_cast<CallExpr>(bare(E));
  std::optional<Access> Method =
      Call ? accessOf(Call->getCallee()) : std::nullopt;
  if (!Method || !Method->Base || Call->getNumArgs() != 1 ||
      !Words(Method->Name).without(Methods).empty())
    return std::nullopt;
  return describe(Method->Base, Call->getArg(0));
}

std::optional<Search> BodyReader::searchOf(const Expr *Condition) const {
  constexpr StringRef Counts = "count contains";
  const Expr *E = bare(Condition);
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    E = bare(Rewritten->getSemanticForm());
  if (std::optional<Insert> Counted = lookupOf(E, Counts))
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
    std::optional<Search> Inner = searchOf(Sides[0]);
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
    Of = lookupOf(Sides[0], Counts);
  else if (End && Words(End->Name).has("end cend"))
    Of = lookupOf(Sides[0], "find");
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

/// Takes the policy for duplicates from an `if` that keeps them from the
/// insert, which is either inside it or after it.
void BodyReader::readGuard(const IfStmt *If, bool HoldsInsert) {
  std::optional<Search> Test =
      If->getCond() ? searchOf(If->getCond()) : std::nullopt;
  if (!Test || !Known.Inserts || Known.Erases ||
      Test->Of.Container != Known.Inserts->Container ||
      Test->Of.Key != Known.Inserts->Key)
    return;
  const Stmt *IfFound = Test->TrueIfFound ? If->getThen() : If->getElse();
  const Stmt *Last = lastStatementOf(IfFound);
  const auto *Call = dyn_cast_or_null<CallExpr>(Last);
  if (Call && calls(Call, {"abort", "exit", "_Exit", "terminate"})) {
    Known.Inserts->Duplicates = "fatal";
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
      Inserted ? madeFrom(IfFound) & Inserted
               : !Throws && (madeFrom(IfFound) || !(Result->isVoidType() ||
                                                    Result->isIntegerType()));
  if (!MayChangeEntry)
    Known.Inserts->Duplicates = "first-wins";
}

void BodyReader::read() {
  for (unsigned I = 0; I != std::min(F->getNumParams(), 64U); ++I)
    Origins[F->getParamDecl(I)] = Parameters(1) << I;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      walk(Initializer->getInit());
  // Only an `if` at the top of the body is sure to be on the way to the insert.
  SmallVector<std::pair<const IfStmt *, bool>> Guards;
  if (const auto *Body = dyn_cast_or_null<CompoundStmt>(F->getBody())) {
    for (const Stmt *Each : Body->body()) {
      bool Precedes = !Known.Inserts;
      walk(Each);
      if (const auto *If = dyn_cast<IfStmt>(Each); If && Precedes)
        Guards.emplace_back(If, Known.Inserts.has_value());
    }
  } else {
    walk(F->getBody());
  }
  for (auto [If, HoldsInsert] : Guards)
    readGuard(If, HoldsInsert);
  for (auto &[Parameter, Appended] : Known.Appends)
    Appended.IsQueue |= Wakes;
  if (Returns > 1 && LeftTo != rules::ruleName(F))
    Known.Dispatches = LeftTo;
}

void readBody(const FunctionDecl *F, Function &Known,
              std::set<std::string> &Drained) {
  BodyReader(F, Known, Drained).read();
}

} // namespace tasktrail::scan

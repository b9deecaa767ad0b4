// One pass over the body, in source order, with no regard for control flow.
//
// Containers are recognized by the names of their methods, which works for any
// library's containers and in templates that were never instantiated.

#include "scan/Flow.h"
#include "rules/Names.h"
#include "scan/Containers.h"
#include "scan/Expressions.h"
#include "scan/Guards.h"
#include "scan/Origins.h"
#include "scan/Shapes.h"
#include "scan/Signatures.h"
#include "scan/Words.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tasktrail::scan {
namespace {

class BodyReader {
public:
  BodyReader(const FunctionDecl *F, Function &Known,
             std::set<std::string> &Drained)
      : F(F), Known(Known), Drained(Drained), From(F) {}

  void read();

private:
  void walk(const Stmt *S);
  void readAssignment(const Expr *Left, const Expr *Right);
  void readMethodCall(const Access &Method, ArrayRef<const Expr *> Arguments);
  void readForwards(const NamedDecl *Callee, ArrayRef<const Expr *> Arguments);
  void noteInsert(const Expr *Map, const Expr *Key,
                  ArrayRef<const Expr *> Values, StringRef Duplicates);

  const FunctionDecl *F;
  Function &Known;
  std::set<std::string> &Drained;
  Origins From;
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
  const NamedDecl *Outermost = rules::outermostScope(F);
  StringRef Name = rules::simpleName(Outermost ? Outermost : F);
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

void BodyReader::noteInsert(const Expr *Map, const Expr *Key,
                            ArrayRef<const Expr *> Values,
                            StringRef Duplicates) {
  std::optional<Insert> Add = describeInsert(F, Map, Key);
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
             return (From.of(E) & From.of(P)) && isFactory(P->getType());
           });
  };
  if (!IsNamed && llvm::none_of(Values, HoldsFactory))
    return;
  // After a search, what happens to a duplicate is up to the code.
  if (Searched.count(Add->Container) || typeWords(Map).has("multimap multi"))
    Duplicates = "";
  Add->Duplicates = Duplicates;
  for (const Expr *Value : Values)
    Inserted |= From.of(Value);
  if (const ParmVarDecl *P = F->getParamDecl(Add->KeyParameter);
      isKey(P->getType()))
    Inserted &= ~From.of(P);
  Known.Inserts = std::move(Add);
}

void BodyReader::readAssignment(const Expr *Left, const Expr *Right) {
  From.taint(Left, From.of(Right));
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
      if (std::optional<Container> Emptied = containerOf(F, Own);
          Emptied &&
          Words(Emptied->Name).has("pending tasks jobs work posted") &&
          variableOf(bare(Other)))
        Drained.insert(Emptied->Name);
  if (!Method.Base)
    return;
  Parameters Passed = 0;
  for (const Expr *Argument : Arguments)
    Passed |= From.of(Argument);
  From.taint(Method.Base, Passed);
  std::optional<Container> Held = containerOf(F, Method.Base);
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
    Known.Erases = describeInsert(F, Method.Base, Arguments[0]);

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
    for (Parameters Left = From.of(Argument); Left; Left &= Left - 1)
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
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        From.declare(Variable);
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

void BodyReader::read() {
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
    if (Known.Inserts && !Known.Erases)
      readGuard({If, HoldsInsert, F, From, Inserted}, *Known.Inserts);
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

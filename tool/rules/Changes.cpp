// A map is known by its methods' names, so any library's will do.

#include "rules/Changes.h"
#include "rules/Names.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tasktrail::rules {

using Effect = Change::Effect;

namespace {

/// A call of a method or of a member operator.
struct MethodCall {
  CallExpr *Whole = nullptr;
  const CXXMethodDecl *Method = nullptr;
  Expr *Object = nullptr;
  StringRef Name;

  explicit MethodCall(const Stmt *Node) {
    auto *Call = dyn_cast_or_null<CallExpr>(const_cast<Stmt *>(Node));
    Method = Call ? dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee())
                  : nullptr;
    if (!Method || !Method->isImplicitObjectMemberFunction())
      return;
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
      Object = Member->getImplicitObjectArgument();
    else if (isa<CXXOperatorCallExpr>(Call))
      Object = Call->getArg(0);
    if (Object) {
      Whole = Call;
      Name = simpleName(Method);
    }
  }

  bool is(std::initializer_list<StringRef> Names) const {
    return llvm::is_contained(Names, Name);
  }
  bool isLookup() const { return is({"operator[]", "at"}); }
  /// The object is given as a raw pointer.
  bool isArrow() const { return Object->getType()->isPointerType(); }
};

} // namespace

static const Expr *plain(const Expr *E) {
  return E->IgnoreImplicit()->IgnoreParenImpCasts()->IgnoreImplicit();
}

static bool holdsMap(const Expr *E) {
  return hasMember(E->getType()->getAsCXXRecordDecl(), "mapped_type");
}

static bool isPairMember(const MemberExpr *Part) {
  StringRef Name = simpleName(Part->getMemberDecl());
  return Name == "first" || Name == "second";
}

/// Whether \p E is a pair of a key and an inner map.
static bool isElement(const Expr *E) {
  const auto *Second = findMembers(E->getType()->getAsCXXRecordDecl(), "second")
                           .find_first<FieldDecl>();
  return Second &&
         hasMember(Second->getType()->getAsCXXRecordDecl(), "mapped_type");
}

/// Whether \p E is a map that is written `x.second`, or is bound to that.
static bool isPartOfElement(const Expr *E) {
  const auto *Part = dyn_cast<MemberExpr>(E);
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return (Part ? isPairMember(Part)
               : Name && isa<BindingDecl>(Name->getDecl())) &&
         holdsMap(E);
}

static void forEachNode(const Stmt *Root,
                        llvm::function_ref<void(const Stmt *)> Visit) {
  for (SmallVector<const Stmt *, 16> Work = {Root}; !Work.empty();)
    if (const Stmt *Node = Work.pop_back_val()) {
      Visit(Node);
      llvm::append_range(Work, Node->children());
    }
}

static const Expr *soleResult(const FunctionDecl *F) {
  const Expr *Result = nullptr;
  unsigned Count = 0, InLambdas = 0;
  auto IsReturn = [](const Stmt *Node) { return isa<ReturnStmt>(Node); };
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  const auto *Body = dyn_cast_or_null<CompoundStmt>(F->getBody());
  if (!Body || Body->body_empty() || !IsReturn(Body->body_back()) ||
      (Method && Method->isVirtual()))
    return nullptr;
  Result = cast<ReturnStmt>(Body->body_back())->getRetValue();
  forEachNode(Body, [&](const Stmt *Node) { Count += IsReturn(Node); });
  for (const Stmt *Each : Body->body())
    if (isa<DeclStmt>(Each))
      forEachNode(Each, [&](const Stmt *Node) { InLambdas += IsReturn(Node); });
  return Count - InLambdas == 1 ? Result : nullptr;
}

/// Whether a local pointer is only ever read, and so keeps its first value.
static bool keepsValue(const VarDecl *Pointer) {
  if (Pointer->getType().isConstQualified())
    return true;
  const auto *Owner = dyn_cast<FunctionDecl>(Pointer->getDeclContext());
  if (!Owner)
    return false;
  auto IsUse = [&](const Stmt *Node) {
    const auto *Name = dyn_cast<DeclRefExpr>(Node);
    return Name && Name->getDecl() == Pointer;
  };
  int Others = 0;
  forEachNode(Owner->getBody(), [&](const Stmt *Node) {
    const auto *Read = dyn_cast<ImplicitCastExpr>(Node);
    Others += IsUse(Node);
    Others -= Read && IsUse(Read->getSubExpr()->IgnoreParens()) &&
              (Read->isPRValue() || Read->getType().isConstQualified());
  });
  return !Others;
}

/// The call of a map's method that gave \p E, which is an iterator, an element
/// or a part of one. Adds the variables on the way to \p Through.
static MethodCall sourceOf(const Expr *E,
                           SmallVectorImpl<const VarDecl *> &Through) {
  for (int Depth = 0; E && Depth != 16; ++Depth) {
    E = plain(E);
    MethodCall Call(E);
    if (Call.is({"find", "begin", "rbegin", "lower_bound", "upper_bound",
                 "equal_range", "insert", "insert_or_assign", "emplace",
                 "emplace_hint", "try_emplace", "erase"}))
      return Call;
    const auto *Part = dyn_cast<MemberExpr>(E);
    const auto *Copy = dyn_cast<CXXConstructExpr>(E);
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    const ValueDecl *Named = Name ? Name->getDecl() : nullptr;
    if (const auto *Binding = dyn_cast_or_null<BindingDecl>(Named))
      Named = Binding->getDecomposedDecl();
    const auto *Local = dyn_cast_or_null<VarDecl>(Named);
    if (Call.is({"operator*", "operator->", "operator++", "operator--"})) {
      E = Call.Object;
    } else if (Part && isPairMember(Part)) {
      E = Part->getBase();
    } else if (Copy && Copy->getNumArgs() == 1 && !isElement(Copy)) {
      E = Copy->getArg(0);
    } else if (Local && Local->isLocalVarDecl()) {
      Through.push_back(Local);
      E = Local->getInit();
    } else {
      break;
    }
  }
  return MethodCall(nullptr);
}

/// Fills in the Path of the object \p E, or of the one that it points to.
/// Adds the local iterators that lead to it to \p Iterators.
static Change trace(const Expr *E, bool IsPointer, StoreForm Form,
                    SmallVectorImpl<const VarDecl *> &Iterators) {
  Change Found;
  bool IsMap = Form == StoreForm::Map;
  auto GoOutTo = [&](const MethodCall &Outer) {
    IsPointer = Outer.isArrow();
    E = Outer.Object;
    if (!Found.InMap)
      Found.InMap = E->getBestDynamicClassType();
  };
  // Bounded, since an accessor may return itself.
  for (int Depth = 0; E && Depth != 16; ++Depth) {
    E = plain(E);
    MethodCall Call(E);
    const auto *Unary = dyn_cast<UnaryOperator>(E);
    if (Unary && IsMap &&
        Unary->getOpcode() == (IsPointer ? UO_AddrOf : UO_Deref)) {
      IsPointer = !IsPointer;
      E = Unary->getSubExpr();
    } else if (IsMap && Call.is({"operator*", "operator->"})) {
      IsPointer = true;
      E = Call.Object;
    } else if (IsMap && Call.isLookup() && holdsMap(E)) {
      GoOutTo(Call);
    } else if (MethodCall Source = IsMap && isPartOfElement(E)
                                       ? sourceOf(E, Iterators)
                                       : MethodCall(nullptr);
               Source.Whole) {
      GoOutTo(Source);
    } else if (const auto *Called = dyn_cast<CallExpr>(E)) {
      // A result that is returned by value is a copy.
      const FunctionDecl *Accessor = Called->getDirectCallee();
      if (!Accessor || (!IsPointer && !Called->isGLValue()) ||
          Accessor->isInStdNamespace() || Call.isLookup())
        break;
      Found.Path.push_back(Accessor);
      E = soleResult(Accessor);
    } else {
      const ValueDecl *Named = nullptr;
      if (const auto *Member = dyn_cast<MemberExpr>(E))
        Named = Member->getMemberDecl();
      else if (const auto *Name = dyn_cast<DeclRefExpr>(E))
        Named = Name->getDecl();
      if (!Named || isa<ParmVarDecl>(Named))
        break;
      Found.Path.push_back(Named);
      const auto *Alias = dyn_cast<VarDecl>(Named);
      E = Alias && (Alias->getType()->isReferenceType() ||
                    (IsPointer && keepsValue(Alias)))
              ? Alias->getInit()
              : nullptr;
    }
  }
  return Found;
}

/// Whether all that is assigned to \p Iterators comes from the map \p Outer.
static bool stayIn(ArrayRef<const VarDecl *> Iterators,
                   const NamedDecl *Outer) {
  bool Stay = true;
  for (const VarDecl *Iterator : Iterators)
    forEachNode(cast<Decl>(Iterator->getDeclContext())->getBody(),
                [&](const Stmt *Node) {
                  const auto *Call = dyn_cast<CXXOperatorCallExpr>(Node);
                  const auto *Left =
                      Call && Call->getOperator() == OO_Equal
                          ? dyn_cast<DeclRefExpr>(plain(Call->getArg(0)))
                          : nullptr;
                  if (!Left || Left->getDecl() != Iterator)
                    return;
                  SmallVector<const VarDecl *, 2> Others;
                  MethodCall Source = sourceOf(Call->getArg(1), Others);
                  Stay &=
                      Source.Whole &&
                      llvm::is_contained(trace(Source.Object, Source.isArrow(),
                                               StoreForm::Map, Others)
                                             .Path,
                                         Outer);
                });
  return Stay;
}

const NamedDecl *accessedBy(const FunctionDecl *Accessor) {
  SmallVector<const VarDecl *, 2> Iterators;
  Change Found =
      trace(soleResult(Accessor), !Accessor->getReturnType()->isReferenceType(),
            StoreForm::Map, Iterators);
  return Found.Path.empty() || Found.InMap ? nullptr : Found.Path.back();
}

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
  SmallVector<const VarDecl *, 2> Iterators;
  Change Made = trace(Object, IsPointer, Form, Iterators);
  if (Made.Path.empty())
    return;
  Made.Does = Does;
  Made.At = At;
  Made.Why = Why.str();
  if (!stayIn(Iterators, Made.Path.back())) {
    Made.Does = Effect::Unknown;
    Made.Why = "the iterator may be of another map";
  }
  Found.push_back(std::move(Made));
}

/// Whatever is given a reference or a pointer may change what that refers to.
void ChangeFinder::readArguments(CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || isa<CXXOperatorCallExpr>(Call) ||
      (Callee->isInStdNamespace() &&
       !llvm::is_contained({"swap", "exchange", "erase_if", "inserter", "ref"},
                           simpleName(Callee))))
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
  else if (Call.is({"erase", "extract", "remove", "take"}))
    Add(Effect::Erase);
  else if (Call.is({"clear"}))
    Add(Effect::Clear);
  else if (Call.is(
               {"swap", "merge", "insert_range", "push_back", "emplace_back"}))
    Add(Effect::Unknown, "'" + Call.Name + "' is given no key");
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

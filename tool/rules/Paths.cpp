#include "rules/Paths.h"
#include "rules/Names.h"

using namespace clang;

namespace tasktrail::rules {

MethodCall::MethodCall(const Stmt *Node) {
  auto *Call = dyn_cast_or_null<CallExpr>(const_cast<Stmt *>(Node));
  Method =
      Call ? dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee()) : nullptr;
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

const Expr *plain(const Expr *E) {
  return E->IgnoreImplicit()->IgnoreParenImpCasts()->IgnoreImplicit();
}

bool holdsMap(const Expr *E) {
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

static const Expr *onlyReturned(const FunctionDecl *F) {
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
                 "emplace_hint", "try_emplace", "erase", "unsafe_erase"}))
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

/// The path to the object \p E, or of the one that it points to.
/// Adds the local iterators that lead to it to \p Iterators.
static Path trace(const Expr *E, bool IsPointer, StoreForm Form,
                  SmallVectorImpl<const VarDecl *> &Iterators) {
  Path Found;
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
      Found.Names.push_back(Accessor);
      E = onlyReturned(Accessor);
    } else {
      const ValueDecl *Named = nullptr;
      if (const auto *Member = dyn_cast<MemberExpr>(E))
        Named = Member->getMemberDecl();
      else if (const auto *Name = dyn_cast<DeclRefExpr>(E))
        Named = Name->getDecl();
      if (!Named || isa<ParmVarDecl>(Named))
        break;
      Found.Names.push_back(Named);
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
                                             .Names,
                                         Outer);
                });
  return Stay;
}

Path pathTo(const Expr *E, bool IsPointer, StoreForm Form) {
  SmallVector<const VarDecl *, 2> Iterators;
  Path Found = trace(E, IsPointer, Form, Iterators);
  Found.IsUnsure =
      !Found.Names.empty() && !stayIn(Iterators, Found.Names.back());
  return Found;
}

const NamedDecl *accessedBy(const FunctionDecl *Accessor) {
  Path Found =
      pathTo(onlyReturned(Accessor),
             !Accessor->getReturnType()->isReferenceType(), StoreForm::Map);
  return Found.Names.empty() || Found.InMap ? nullptr : Found.Names.back();
}

/// The class of the pair, if \p Node is written `x.second` or is bound to that.
static const CXXRecordDecl *pairOfSecond(const Stmt *Node) {
  if (const auto *Part = dyn_cast<MemberExpr>(Node))
    return simpleName(Part->getMemberDecl()) == "second"
               ? dyn_cast<CXXRecordDecl>(
                     Part->getMemberDecl()->getDeclContext())
               : nullptr;
  const auto *Name = dyn_cast<DeclRefExpr>(Node);
  const auto *Binding = Name ? dyn_cast<BindingDecl>(Name->getDecl()) : nullptr;
  const auto *Whole =
      Binding
          ? dyn_cast_or_null<DecompositionDecl>(Binding->getDecomposedDecl())
          : nullptr;
  return Whole && Whole->bindings().size() == 2 &&
                 Whole->bindings()[1] == Binding
             ? Whole->getType().getNonReferenceType()->getAsCXXRecordDecl()
             : nullptr;
}

ResultUses resultUsesIn(const Decl *Owner) {
  ResultUses Uses;
  // A node is visited before its operands.
  llvm::DenseSet<const Stmt *> Read, Assigned;
  auto Visit = [&](const Stmt *Node) {
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Node);
        Cast && (Cast->isPRValue() || Cast->getType().isConstQualified()))
      Read.insert(Cast->getSubExpr()->IgnoreParens());
    if (const auto *Builtin = dyn_cast<BinaryOperator>(Node);
        Builtin && Builtin->getOpcode() == BO_Assign)
      Assigned.insert(plain(Builtin->getLHS()));
    if (MethodCall Call(Node); Call.is({"operator="}))
      Assigned.insert(plain(Call.Object));

    const CXXRecordDecl *Pair = pairOfSecond(Node);
    SmallVector<const VarDecl *, 2> Through;
    const CallExpr *Source =
        Pair ? sourceOf(cast<Expr>(Node), Through).Whole : nullptr;
    if (!Source)
      return;
    ResultUse &Use = Uses[Source];
    if (declaresSameEntity(Pair, Source->getType()->getAsCXXRecordDecl())) {
      Use.ReadsFlag = true;
      return;
    }
    Use.ReachesValue = true;
    Use.MayChangeValue |=
        !Read.contains(Node) && !cast<Expr>(Node)->getType().isConstQualified();
    Use.AssignsValue |= Assigned.contains(Node) && Through.empty();
  };
  forEachNode(Owner->getBody(), Visit);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Owner))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      forEachNode(Each->getInit(), Visit);
  else if (const auto *Variable = dyn_cast<VarDecl>(Owner))
    forEachNode(Variable->getInit(), Visit);
  else if (const auto *Field = dyn_cast<FieldDecl>(Owner))
    forEachNode(Field->getInClassInitializer(), Visit);
  return Uses;
}

} // namespace tasktrail::rules

#include "plugin/ast/Outline.h"
#include "plugin/ast/Identity.h"
#include "plugin/ast/Nodes.h"
#include "rules/Names.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace tasktrail::plugin {

static uint64_t identity(const void *Pointer) {
  return reinterpret_cast<uintptr_t>(Pointer);
}

Outline::Outline(const FunctionDecl *Callee, QualType Callable)
    : Ctx(Callee->getASTContext()),
      CallableClass(Callable->getAsCXXRecordDecl()), Depends(Callable) {
  Reached.insert(Callee);
  // Reading a declaration adds to the list.
  for (size_t Done = 0; Done != Reached.size(); ++Done)
    read(Reached[Done]);
  if (BlindPlacement.isValid() && !KnowsSize)
    refuse(BlindPlacement, "builds the callable in memory of unknown size");
}

void Outline::choose(SourceLocation Where, Choice Kind, uint64_t Value) {
  if (IsOwnCode)
    Choices.insert({{Where, Value}, Kind});
}

void Outline::chooseType(SourceLocation Where, QualType T) {
  bool IsDependent = Depends.of(T);
  choose(Where, Choice::Type,
         IsDependent ? 0 : identity(T.getCanonicalType().getAsOpaquePtr()));
  if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl())
    if (Depends.of(Class) && !isInjected(Class))
      Reached.insert(Class);
}

void Outline::refuse(SourceLocation Where, const Twine &What) {
  if (!Found)
    Found = {Where, What.str()};
}

bool Outline::isOfCallable(const Decl *Member) const {
  const auto *Class = dyn_cast<CXXRecordDecl>(Member->getDeclContext());
  return Class && CallableClass &&
         (declaresSameEntity(Class, CallableClass) ||
          CallableClass->isDerivedFrom(Class));
}

void Outline::read(const Decl *D) {
  const auto *F = dyn_cast<FunctionDecl>(D);
  InHand = D;
  IsOwnCode = !isInLibrary(D) && !(F && F->isDefaulted());
  if (D->isInvalidDecl())
    return choose(D->getLocation(), Choice::Function, 1);
  if (F)
    readFunction(F);
  else if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
    readClass(Class->getDefinition());
  else
    Unread.push_back(cast<VarDecl>(D)->getAnyInitializer());
  while (!Unread.empty())
    if (const Stmt *Node = Unread.pop_back_val())
      readStatement(Node);
}

void Outline::readFunction(const FunctionDecl *F) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F))
    if (Depends.of(Method->getParent()))
      Reached.insert(Method->getParent());
  const FunctionDecl *Definition = nullptr;
  const Stmt *Body = F->getBody(Definition);
  if (!Body) {
    if (IsOwnCode && !F->isImplicit() && !F->isPureVirtual())
      refuse(F->getLocation(), "passes the callable to '" + rules::ruleName(F) +
                                   "', which is not defined in this file");
    return;
  }
  choose(Definition->getLocation(), Choice::Function, 0);
  Unread.push_back(Body);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      Unread.push_back(Initializer->getInit());
}

/// No expression names a virtual function or a destructor that will run.
void Outline::readClass(const CXXRecordDecl *Class) {
  if (!Class)
    return;
  const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern();
  choose((Pattern ? Pattern : Class)->getLocation(), Choice::Type, 0);
  for (const CXXBaseSpecifier &Base : Class->bases())
    chooseType(Base.getBeginLoc(), Base.getType());
  for (const Decl *Member : Class->decls()) {
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Member)) {
      if ((Method->isVirtual() || isa<CXXDestructorDecl>(Method)) &&
          Method->hasBody())
        Reached.insert(Method);
    } else if (const auto *Field = dyn_cast<FieldDecl>(Member)) {
      chooseType(Field->getLocation(), Field->getType());
    } else if (const auto *Demand = dyn_cast<StaticAssertDecl>(Member)) {
      Unread.push_back(Demand->getAssertExpr());
    }
  }
}

void Outline::readLocal(const Decl *D) {
  if (const auto *Demand = dyn_cast<StaticAssertDecl>(D))
    Unread.push_back(Demand->getAssertExpr());
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable)
    return;
  chooseType(Variable->getLocation(), Variable->getType());
  if (Variable->isStaticLocal())
    refer(Variable->getLocation(), Variable);
  // A named constant counts where it is used, as in `Size <= Capacity`.
  else if (!Variable->getType()->isIntegralOrEnumerationType() ||
           !Variable->isUsableInConstantExpressions(Ctx))
    Unread.push_back(Variable->getInit());
}

void Outline::referToFunction(SourceLocation Where, const FunctionDecl *F) {
  StringRef Name = rules::simpleName(F);
  if (!Depends.of(F)) {
    // The call of a wrapper converts its arguments out of sight.
    if (!isa<CXXConstructorDecl, CXXConversionDecl>(F))
      choose(Where, Choice::Function, identity(F->getCanonicalDecl()));
    return;
  }
  Reached.insert(F);
  if (!isInLibrary(F))
    return choose(Where, Choice::Function, F->getLocation().getRawEncoding());
  choose(Where, Choice::Function, llvm::xxh3_64bits(Name));
  SourceLocation Entry = IsOwnCode ? Where : LibraryCalls.lookup(InHand);
  LibraryCalls.try_emplace(F, Entry);
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if (Method && rules::simpleName(Method->getParent()) == "any")
    refuse(Entry, "puts the callable in a std::any, which tells its type");
}

void Outline::refer(SourceLocation Where, const ValueDecl *D) {
  if (isInjected(D))
    return;
  const auto *F = dyn_cast<FunctionDecl>(D);
  if (isOfCallable(D)) {
    if (isPassedOn(D))
      return;
    // A holder that is moved would be nested in a new one if it were wrapped,
    // and that happens inside the standard library too.
    if (isa<CXXConstructorDecl>(D) && F->getPrimaryTemplate())
      Choices.insert({{F->getLocation(), 0}, Choice::Function});
    else if (IsOwnCode)
      refuse(Where,
             "uses the callable's member '" + D->getNameAsString() + "'");
  }
  if (F && IsOwnCode && isInLibrary(F) &&
      rules::simpleName(F).starts_with("target"))
    refuse(Where, "asks a std::function what it holds");
  if (F)
    return referToFunction(Where, F);

  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable || Variable->hasLocalStorage() || !Depends.of(Variable))
    return;
  Reached.insert(Variable);
  bool IsConstant = Variable->getType().isConstant(Ctx) ||
                    Variable->getType()->isReferenceType();
  const VarDecl *Definition = Variable->getDefinition();
  if (IsOwnCode && Definition &&
      !(IsConstant && Definition->hasConstantInitialization()))
    refuse(Where, "has a variable '" + Variable->getName() +
                      "' for each type of callable");
}

bool Outline::asksSize(const Stmt *Node) {
  if (!Node)
    return false;
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(Node))
    return Size->getKind() == UETT_SizeOf &&
           Depends.of(Size->getTypeOfArgument());
  if (const auto *Name = dyn_cast<DeclRefExpr>(Node)) {
    const ValueDecl *D = Name->getDecl();
    if (!Depends.of(D) || isInLibrary(D) || !Asked.insert(D).second)
      return false;
    const auto *Variable = dyn_cast<VarDecl>(D);
    return asksSize(Variable ? Variable->getAnyInitializer() : D->getBody());
  }
  return llvm::any_of(Node->children(),
                      [&](const Stmt *Child) { return asksSize(Child); });
}

/// Takes the largest constant expression, so that `sizeof(F) <= 64` is the same
/// choice for any callable that fits.
bool Outline::readConstant(const Expr *E) {
  if (!IsOwnCode || isa<ImplicitCastExpr>(E))
    return false;
  std::optional<uint64_t> Value = constantValue(E, Ctx);
  if (Value) {
    choose(E->getExprLoc(), Choice::Constant, *Value);
    KnowsSize = KnowsSize || asksSize(E);
  }
  return Value.has_value();
}

/// Returns true if the arguments are not to be read.
bool Outline::readCall(const CallExpr *Call) {
  const FunctionDecl *F = Call->getDirectCallee();
  bool CallsCallable =
      F ? isOfCallable(F)
        : !CallableClass && Depends.of(Call->getCallee()->getType());
  if (CallsCallable)
    for (const Expr *Argument : Call->arguments())
      if (!Found)
        Found = findUnforwardable(Argument);
  if (IsOwnCode && CallsCallable)
    for (const Expr *Argument : Call->arguments())
      if (isBuiltInPlace(Argument))
        refuse(Argument->getExprLoc(), "passes the callable a temporary, which "
                                       "a wrapper would move once more");
  if (!F)
    return false;
  // A failed assert prints the function's name, template arguments and all.
  if (F->getIdentifier() && F->getName() == "__assert_fail")
    return true;
  if (!isAllocator(F) && !F->isReplaceableGlobalAllocationFunction()) {
    if (IsOwnCode && !OutsideCall && !isa<CXXMethodDecl>(F) && !Depends.of(F) &&
        !isInLibrary(F) && !F->isConstexpr() && !F->isNoReturn() &&
        !rules::simpleName(F).starts_with("__builtin"))
      OutsideCall = Call;
    return false;
  }
  // The heap gives whatever size it is asked for.
  Allocates |= isAllocator(F);
  for (const Expr *Argument : Call->arguments()) {
    KnowsSize = KnowsSize || asksSize(Argument);
    if (!constantValue(Argument, Ctx))
      Unread.push_back(Argument);
  }
  return true;
}

void Outline::readNew(const CXXNewExpr *New) {
  QualType Built = New->getAllocatedType();
  chooseType(New->getBeginLoc(), Built);
  const FunctionDecl *Allocator = New->getOperatorNew();
  if (!Allocator || !Depends.of(Built) || Built->isIncompleteType())
    return;
  if (isAllocator(Allocator)) {
    Allocates = true;
    return;
  }
  if (!IsOwnCode)
    return;
  QualType Room = Allocator->isReservedGlobalPlacementOperator()
                      ? storageAt(New->getPlacementArg(0))
                      : QualType();
  if (Room.isNull() || Room->isIncompleteType())
    BlindPlacement = New->getBeginLoc();
  else if (Ctx.getTypeSize(Room) >= Ctx.getTypeSize(Built))
    KnowsSize = true;
  else
    refuse(New->getBeginLoc(), "has no room for a wrapper");
}

void Outline::readCast(const ExplicitCastExpr *Cast) {
  QualType To = Cast->getType();
  chooseType(Cast->getBeginLoc(), To);
  bool Reinterprets =
      Cast->getCastKind() == CK_LValueBitCast ||
      Cast->getCastKind() == CK_LValueToRValueBitCast ||
      (Cast->getCastKind() == CK_BitCast && !To->isVoidPointerType() &&
       !To->isFunctionPointerType());
  if (IsOwnCode && Reinterprets && !Depends.of(To) &&
      Depends.of(Cast->getSubExpr()->getType()))
    refuse(Cast->getBeginLoc(), "reads the callable as another type");
}

/// A lambda may be called through a function pointer, which names no body.
void Outline::readLambda(const LambdaExpr *Lambda) {
  llvm::append_range(Unread, Lambda->capture_inits());
  if (!Lambda->isGenericLambda())
    Reached.insert(Lambda->getCallOperator());
  else
    for (FunctionDecl *F :
         Lambda->getDependentCallOperator()->specializations())
      if (F->hasBody())
        Reached.insert(F);
}

void Outline::readStatement(const Stmt *Node) {
  if (IsOwnCode && !Found)
    Found = findUseOfIdentity(Node, Depends);
  if (const auto *E = dyn_cast<Expr>(Node); E && readConstant(E))
    return;
  if (const auto *Call = dyn_cast<CallExpr>(Node); Call && readCall(Call))
    return;
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Node))
    return readLambda(Lambda);
  if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *Local : Declarations->decls())
      readLocal(Local);
    return;
  }
  if (const auto *If = dyn_cast<IfStmt>(Node))
    if (std::optional<uint64_t> Taken = constantValue(If->getCond(), Ctx))
      return Unread.append({If->getInit(), If->getCond(),
                            *Taken ? If->getThen() : If->getElse()});

  if (const auto *Name = dyn_cast<DeclRefExpr>(Node)) {
    refer(Name->getLocation(), Name->getDecl());
  } else if (const auto *Member = dyn_cast<MemberExpr>(Node)) {
    refer(Member->getExprLoc(), Member->getMemberDecl());
  } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(Node)) {
    refer(Construction->getLocation(), Construction->getConstructor());
  } else if (const auto *Base = dyn_cast<CXXInheritedCtorInitExpr>(Node)) {
    refer(Base->getLocation(), Base->getConstructor());
  } else if (const auto *New = dyn_cast<CXXNewExpr>(Node)) {
    readNew(New);
  } else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Node)) {
    readCast(Cast);
  } else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Node)) {
    Unread.push_back(Default->getExpr());
  } else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Node)) {
    if (Depends.of(Default->getParam()) && !isInLibrary(Default->getParam()))
      Unread.push_back(Default->getExpr());
  } else if (const auto *Text = dyn_cast<PredefinedExpr>(Node)) {
    if (const StringLiteral *Spelled = Text->getFunctionName())
      choose(Text->getLocation(), Choice::Constant,
             llvm::xxh3_64bits(Spelled->getBytes()));
  }
  // Reversed, so that choices are listed in the order of the source.
  size_t First = Unread.size();
  llvm::append_range(Unread, Node->children());
  std::reverse(Unread.begin() + First, Unread.end());
}

bool Outline::hasTable(const CXXRecordDecl *Class) const {
  return llvm::any_of(Reached, [&](const Decl *D) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    return Variable &&
           declaresSameEntity(Variable->getType()->getAsCXXRecordDecl(), Class);
  });
}

bool Outline::hasSubclass(const CXXRecordDecl *Base) const {
  return Base->hasDefinition() && Base->isPolymorphic() &&
         llvm::any_of(Reached, [&](const Decl *D) {
           const auto *Class = dyn_cast<CXXRecordDecl>(D);
           return Class && Class->hasDefinition() && Class->isDerivedFrom(Base);
         });
}

Verdict Outline::findDifference(const Outline &Original) const {
  for (auto [Own, Other] : {std::pair(&Original, this), {this, &Original}})
    for (const auto &[Made, Kind] : Own->Choices) {
      if (Other->Choices.contains(Made))
        continue;
      StringRef What = Kind == Choice::Function ? "call another function"
                       : Kind == Choice::Type   ? "use another type"
                                                : "get another answer";
      return Obstacle{Made.first,
                      ("depends on the callable's type, and would " + What +
                       " for a wrapper")
                          .str()};
    }
  return std::nullopt;
}

} // namespace tasktrail::plugin

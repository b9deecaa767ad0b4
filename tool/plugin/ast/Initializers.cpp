#include "plugin/ast/Initializers.h"
#include "plugin/ast/Call.h"
#include "plugin/ast/Values.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace tasktrail::plugin {

const Expr *soleResult(const FunctionDecl *F) {
  if (!F || F->getNumParams() || F->isCXXInstanceMember() || F->isWeak())
    return nullptr;
  const auto *Body = dyn_cast_or_null<CompoundStmt>(F->getBody());
  const auto *Return = Body && Body->size() == 1
                           ? dyn_cast<ReturnStmt>(Body->body_front())
                           : nullptr;
  return Return ? Return->getRetValue() : nullptr;
}

/// The expression that \p E only passes on or converts, or else \p E.
static const Expr *lookThrough(const Expr *E) {
  E = E->IgnoreImplicit()->IgnoreParens();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return Default->getExpr();
  if (const auto *Braces = dyn_cast<InitListExpr>(E))
    if (Braces->isStringLiteralInit() ||
        (Braces->getNumInits() == 1 && Braces->isTransparent()))
      return Braces->getInit(0);
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return Literal->getInitializer();
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E))
    return List->getSubExpr();
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
    return Cast->getType()->isIntegralOrEnumerationType() ? E
                                                          : Cast->getSubExpr();
  if (const auto *Suffixed = dyn_cast<UserDefinedLiteral>(E))
    if (Suffixed->getLiteralOperatorKind() == UserDefinedLiteral::LOK_String)
      return Suffixed->getCookedLiteral();
  if (const auto *Called = dyn_cast<CallExpr>(E))
    if (const Expr *Result = soleResult(Called->getDirectCallee()))
      return Result;
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
      if (Variable->getType().isConstant(Variable->getASTContext()) &&
          !isa<ParmVarDecl>(Variable) && Variable->getAnyInitializer())
        return Variable->getAnyInitializer();
  if (const auto *New = dyn_cast<CXXConstructExpr>(E))
    if (New->getNumArgs() == 1 ||
        (New->getNumArgs() > 1 && isa<CXXDefaultArgExpr>(New->getArg(1))))
      return New->getArg(0);
  return E;
}

const Expr *origin(const Expr *E) {
  // Bounded, since a variable may be initialized with itself.
  for (int Depth = 0; Depth != 16; ++Depth)
    E = lookThrough(E);
  return E;
}

std::optional<std::string> constantText(const Expr *E, ASTContext &Ctx) {
  if (E->isValueDependent())
    return std::nullopt;
  Expr::EvalResult Result;
  if (E->getType()->isIntegralOrEnumerationType()) {
    if (!E->EvaluateAsInt(Result, Ctx))
      return std::nullopt;
    const llvm::APSInt &Number = Result.Val.getInt();
    auto Names = enumeratorsOf(E->getType());
    auto Name = Names.find(Number.extOrTrunc(64).getZExtValue());
    return Name == Names.end() ? llvm::toString(Number, 10)
                               : Name->second.str();
  }
  E = origin(E);
  if (E->getType()->isPointerType() && !E->isValueDependent() &&
      E->EvaluateAsRValue(Result, Ctx) && Result.Val.isLValue() &&
      Result.Val.getLValueOffset().isZero())
    E = Result.Val.getLValueBase().dyn_cast<const Expr *>();
  const auto *Literal = dyn_cast_or_null<StringLiteral>(E);
  if (!Literal || Literal->getCharByteWidth() != 1)
    return std::nullopt;
  return Literal->getString().split('\0').first.str();
}

/// Whether the constructor is given nothing but its default arguments.
static bool takesNothing(const CXXConstructExpr *Built) {
  return !Built->getNumArgs() || isa<CXXDefaultArgExpr>(Built->getArg(0));
}

bool isBlank(const Expr *E, ASTContext &Ctx) {
  bool Truth;
  if (E->getType()->isScalarType() && !E->getType()->isPointerType())
    return E->EvaluateAsBooleanCondition(Truth, Ctx) && !Truth;
  E = origin(E);
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return !New->getInitializer() || isBlank(New->getInitializer(), Ctx);
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return llvm::all_of(List->inits(), [&](const Expr *Each) {
      return !Each || isBlank(Each, Ctx);
    });
  if (const auto *Built = dyn_cast<CXXConstructExpr>(E))
    return llvm::all_of(Built->arguments(), [&](const Expr *Each) {
      return isa<CXXDefaultArgExpr>(Each) || isBlank(Each, Ctx);
    });
  if (const auto *Text = dyn_cast<StringLiteral>(E))
    return !Text->getLength();
  return isa<ImplicitValueInitExpr>(E) ||
         (E->getType()->isScalarType() && E->isPRValue() &&
          E->EvaluateAsBooleanCondition(Truth, Ctx) && !Truth);
}

/// One step towards where the object \p E, or the one it points to, is written.
static const Expr *towardsObject(const Expr *E, Variables Trusted) {
  if (const auto *Address = dyn_cast<UnaryOperator>(E))
    return Address->getOpcode() == UO_AddrOf ? Address->getSubExpr() : E;
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return New->getInitializer();
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
        Variable && Trusted == Variables::All && Variable->hasGlobalStorage() &&
        !Variable->getType()->isPointerType())
      return Variable->getAnyInitializer();
  return lookThrough(E);
}

static const Expr *fieldInList(const InitListExpr *List, StringRef Name) {
  const RecordDecl *Class = List->getType()->getAsRecordDecl();
  if (!Class)
    return nullptr;
  // Bases come first, and have no field.
  SmallVector<const FieldDecl *, 8> Fields;
  if (const auto *Derived = dyn_cast<CXXRecordDecl>(Class))
    Fields.resize(Derived->getNumBases());
  for (const FieldDecl *Field : Class->fields())
    if (Class->isUnion() ? Field == List->getInitializedFieldInUnion()
                         : !Field->isUnnamedBitField())
      Fields.push_back(Field);
  const Expr *Inner = nullptr;
  for (auto [Field, Given] : llvm::zip(Fields, List->inits())) {
    if (Field && rules::simpleName(Field) == Name)
      return Given;
    if (const auto *Part = dyn_cast_or_null<InitListExpr>(Given);
        Part && !Inner && (!Field || Field->isAnonymousStructOrUnion()))
      Inner = fieldInList(Part, Name);
  }
  return Inner;
}

const ParmVarDecl *storedParameter(const CXXCtorInitializer *Initializer) {
  const Expr *Given = origin(Initializer->getInit());
  if (const auto *Moved = dyn_cast<CallExpr>(Given);
      Moved && Moved->isCallToStdMove())
    Given = origin(Moved->getArg(0));
  const auto *Named = dyn_cast<DeclRefExpr>(Given);
  return Named ? dyn_cast<ParmVarDecl>(Named->getDecl()) : nullptr;
}

/// The argument that a constructor which does nothing else puts in the field.
static const Expr *fieldInConstruction(const CXXConstructExpr *Built,
                                       StringRef Name) {
  const auto *Definition = cast_or_null<CXXConstructorDecl>(
      Built->getConstructor()->getDefinition());
  if (!Definition || !Definition->hasTrivialBody())
    return nullptr;
  for (const CXXCtorInitializer *Each : Definition->inits()) {
    if (!Each->getMember() || rules::simpleName(Each->getMember()) != Name)
      continue;
    const ParmVarDecl *Parameter = storedParameter(Each);
    return Parameter ? Built->getArg(Parameter->getFunctionScopeIndex())
                     : Each->getInit();
  }
  return nullptr;
}

/// The first of the two arguments from which \p E makes a std::pair.
static const Expr *firstOfPair(const Expr *E) {
  Call Made(const_cast<Expr *>(E));
  StringRef Name = Made.Callee ? rules::simpleName(Made.Callee) : "";
  return (Name == "pair" || Name == "make_pair") && Made.Arguments.size() == 2
             ? Made.Arguments[0]
             : nullptr;
}

const Expr *convertInteger(const Expr *E, QualType To, ASTContext &Ctx) {
  if (!E || !E->getType()->isIntegralOrEnumerationType() ||
      !To->isIntegralOrEnumerationType() ||
      Ctx.hasSameUnqualifiedType(E->getType(), To))
    return E;
  auto Cast = [&](QualType Type, CastKind Kind) {
    E = ImplicitCastExpr::Create(Ctx, Type.getUnqualifiedType(), Kind,
                                 const_cast<Expr *>(E), nullptr, VK_PRValue,
                                 {});
  };
  if (E->isGLValue())
    Cast(E->getType(), CK_LValueToRValue);
  Cast(To, To->isBooleanType() ? CK_IntegralToBoolean : CK_IntegralCast);
  return E;
}

static const Expr *fieldOf(const Expr *E, StringRef Name, Variables Trusted,
                           int Depth = 0) {
  // Bounded, since a variable may be initialized with itself.
  if (!E || Depth == 16)
    return nullptr;
  E = E->IgnoreImplicit()->IgnoreParens();
  if (isa<ImplicitValueInitExpr>(E))
    return E;
  const Expr *Found = Name == "first" ? firstOfPair(E) : nullptr;
  if (const auto *List = dyn_cast<InitListExpr>(E))
    Found = fieldInList(List, Name);
  else if (const auto *Built = dyn_cast<CXXConstructExpr>(E);
           Built && !Found &&
           !Built->getConstructor()->isCopyOrMoveConstructor())
    Found = fieldInConstruction(Built, Name);
  if (!Found)
    Found = fieldOf(towardsObject(E, Trusted), Name, Trusted, Depth + 1);
  // A constructor's argument need not have the type of the field that it fills.
  const auto *Field =
      rules::findMembers(E->getType()->getAsCXXRecordDecl(), Name)
          .find_first<FieldDecl>();
  return Field ? convertInteger(Found, Field->getType(), Field->getASTContext())
               : Found;
}

const Expr *fieldOf(const Expr *E, ArrayRef<rules::Value::Step> Steps,
                    Variables Trusted) {
  for (const rules::Value::Step &Step : Steps)
    E = Step.IsCall ? nullptr : fieldOf(E, Step.Member, Trusted);
  return E;
}

/// The rows of an array of arrays count as one array.
static void appendElements(const InitListExpr *List,
                           std::vector<const Expr *> &Elements) {
  for (const Expr *Each : List->inits())
    if (const auto *Row = dyn_cast_or_null<InitListExpr>(Each);
        Row && Row->getType()->isArrayType() && !Row->isStringLiteralInit())
      appendElements(Row, Elements);
    else if (Each && Each != List->getArrayFiller() &&
             !isa<ImplicitValueInitExpr>(Each))
      Elements.push_back(Each);
}

std::optional<std::vector<const Expr *>> elementsOf(const Expr *E) {
  for (int Depth = 0; E && Depth != 16; ++Depth) {
    E = E->IgnoreImplicit()->IgnoreParens();
    const auto *List = dyn_cast<InitListExpr>(E);
    const auto *Built = dyn_cast<CXXConstructExpr>(E);
    if (Built && takesNothing(Built))
      return std::vector<const Expr *>();
    if (List && List->getType()->isArrayType()) {
      std::vector<const Expr *> Elements;
      appendElements(List, Elements);
      return Elements;
    }
    // A std::array is a struct around an array.
    E = List && List->getNumInits() == 1 ? List->getInit(0)
                                         : towardsObject(E, Variables::All);
  }
  return std::nullopt;
}

} // namespace tasktrail::plugin

#include "plugin/ast/Wrap.h"
#include "plugin/ast/Callable.h"
#include "plugin/ast/Escapes.h"
#include "plugin/ast/Outline.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace tasktrail::plugin {

/// Whether nobody can tell a copy of such a callable from the original.
static bool isPlainValue(QualType T, const ASTContext &Ctx) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class)
    return true;
  if (!T.isTriviallyCopyableType(Ctx) || !Class->hasSimpleCopyConstructor())
    return false;
  return Class->isEmpty() ||
         (Class->isLambda() && Class->getLambdaCallOperator()->isConst() &&
          !Class->hasMutableFields());
}

static bool isKnownFunction(const Expr *E) {
  E = E->IgnoreImplicit()->IgnoreParenCasts();
  if (const auto *Address = dyn_cast<UnaryOperator>(E))
    return Address->getOpcode() == UO_AddrOf || Address->getOpcode() == UO_Plus;
  return E->getType()->isFunctionType();
}

namespace {

class CallWrapper {
public:
  CallWrapper(Synthesizer &Make, const Call &Site, const rules::Match &M)
      : Make(Make), Ctx(Make.Ctx), Site(Site), M(M), Old(Site.Callee),
        Index(*M.parameter(Old, *M.rule().Subject)),
        Argument(Site.Arguments[Index]) {}

  QualType callableType() const;
  StringRef findMisfit(Timing When);
  Verdict proveLifetime() const;
  bool build(unsigned Attempt);
  WrappedCall Result;
  /// The callee, as deduced for the wrapper.
  FunctionDecl *New = nullptr;

private:
  bool refuse(StringRef Why) {
    Result.WhyNot = Why;
    return false;
  }
  Expr *buildWrapper(unsigned Attempt);
  bool changesOnlyTheCallable();
  Expr *buildCallee(CallExpr *Original);
  Expr *buildCall(Expr *Wrapper);
  bool keepNullCallables();

  Synthesizer &Make;
  ASTContext &Ctx;
  const Call &Site;
  const rules::Match &M;
  FunctionDecl *Old;
  unsigned Index;
  Expr *Argument;
};

} // namespace

QualType CallWrapper::callableType() const {
  QualType Given = Argument->getType().getCanonicalType();
  return Given->isFunctionType() ? Ctx.getPointerType(Given)
                                 : Given.getUnqualifiedType();
}

/// Why there can be no callee for a wrapper, or no proof.
StringRef CallWrapper::findMisfit(Timing When) {
  const rules::Rule &R = M.rule();
  if (!R.Adapter.empty() && !Make.preludeHas(R.Adapter))
    return "the library's adapter could not be compiled in";
  if (R.OnlyVoid && !Old->getReturnType()->isVoidType())
    return "the argument decides the call's result, as a completion token does";
  if (isa<CXXDefaultArgExpr>(Argument))
    return "the callable is a default argument";
  if (Old->getTemplateSpecializationKind() == TSK_ExplicitSpecialization)
    return "the callee is an explicit specialization";
  if (Old->isConstexpr() && !M.IsFactory)
    return "the callee is constexpr";
  const FunctionDecl *Pattern = Old->getTemplateInstantiationPattern();
  if (!Pattern || !Pattern->isDefined(Pattern))
    return "the callee's body is not visible";
  if (CXXRecordDecl *Class = callableType()->getAsCXXRecordDecl()) {
    // That of a token such as as_tuple takes its handler, and never copies.
    if (!callOperators(callableType()).empty() && Make.copiesByTemplate(Class))
      return "the callable is copied by a constructor template that a "
             "wrapper's copy would not choose";
    for (OverloadedOperatorKind Own : {OO_New, OO_Delete})
      if (!rules::findMembers(Class,
                              Ctx.DeclarationNames.getCXXOperatorName(Own))
               .empty())
        return "the callable has its own operator new or delete, which a "
               "wrapper would not use";
  }
  if (When == Timing::Early && !R.Copies)
    return "the call is compiled before its callee is instantiated, as in the "
           "initializer of a global; 'copies: true' would override this";
  return "";
}

/// The wrapper of a temporary lives as long as the temporary would have.
Verdict CallWrapper::proveLifetime() const {
  if (Argument->isPRValue() || boundTemporary(Argument))
    return std::nullopt;
  return findEscape(Old, Index, Allowed::Moving);
}

/// A temporary is built inside the wrapper and an existing object is lent to
/// it, so the callable is copied and moved just as often as it was.
Expr *CallWrapper::buildWrapper(unsigned Attempt) {
  QualType Given = Argument->getType();
  QualType Callable = callableType();
  Expr *Content = Argument->isPRValue() ? Argument : boundTemporary(Argument);
  QualType Held = Callable;
  if (!Content && isPlainValue(Callable, Ctx)) {
    Content = Argument;
  } else if (!Content) {
    Held = loanType(Make, Callable, /*Pinned=*/false);
    Content = Make.braces({Argument});
  }
  QualType Type =
      wrapperType(Make, Callable, Held, M.rule().isPreset(), Attempt);
  Expr *Wrapper = Make.construct(Type, {Content, Make.braces({})});
  if (!Wrapper || Argument->isPRValue())
    return Wrapper;

  if (Given.isConstQualified())
    Type.addConst();
  Type = Argument->isLValue() ? Ctx.getLValueReferenceType(Type)
                              : Ctx.getRValueReferenceType(Type);
  return Make.callPrelude("__as", {Wrapper}, {Type});
}

bool CallWrapper::changesOnlyTheCallable() {
  if (!Ctx.hasSameType(New->getReturnType(), Old->getReturnType()))
    return refuse("the type of the call's result would change");
  if (New->getNumParams() != Old->getNumParams() ||
      llvm::any_of(llvm::seq(New->getNumParams()), [&](unsigned I) {
        return I != Index && !Ctx.hasSameType(New->getParamDecl(I)->getType(),
                                              Old->getParamDecl(I)->getType());
      }))
    return refuse("the type of another parameter would change");
  if (Make.isNoexcept(New) != Make.isNoexcept(Old))
    return refuse("the callee's exception specification would change");
  return true;
}

Expr *CallWrapper::buildCallee(CallExpr *Original) {
  Expr *Name = Original->getCallee()->IgnoreParenImpCasts();
  Expr *Callee;
  if (auto *Member = dyn_cast<MemberExpr>(Name)) {
    bool IsBound = Member->hasPlaceholderType();
    Callee = MemberExpr::Create(
        Ctx, Member->getBase(), Member->isArrow(), Member->getOperatorLoc(),
        Member->getQualifierLoc(), SourceLocation(), New,
        DeclAccessPair::make(New, AS_public), Member->getMemberNameInfo(),
        nullptr, IsBound ? Member->getType() : New->getType(),
        Member->getValueKind(), OK_Ordinary, NOUR_None);
    if (IsBound)
      return Callee;
  } else {
    Callee = DeclRefExpr::Create(Ctx, {}, {}, New, false, Name->getBeginLoc(),
                                 New->getType(), VK_LValue);
  }
  return ImplicitCastExpr::Create(Ctx, Ctx.getPointerType(New->getType()),
                                  CK_FunctionToPointerDecay, Callee, nullptr,
                                  VK_PRValue, FPOptionsOverride());
}

/// The other arguments are kept as they are, default ones included, so that a
/// source_location::current() among them does not move.
Expr *CallWrapper::buildCall(Expr *Wrapper) {
  Expr *E = Site.Whole;
  if (auto *Construction = dyn_cast<CXXConstructExpr>(E)) {
    SmallVector<Expr *, 4> Arguments(Site.Arguments);
    Arguments[Index] = Wrapper;
    auto *Constructor = cast<CXXConstructorDecl>(New);
    if (auto *Temporary = dyn_cast<CXXTemporaryObjectExpr>(E))
      return CXXTemporaryObjectExpr::Create(
          Ctx, Constructor, E->getType(), Temporary->getTypeSourceInfo(),
          Arguments, Temporary->getParenOrBraceRange(), false,
          Temporary->isListInitialization(), false,
          Temporary->requiresZeroInitialization());
    return CXXConstructExpr::Create(
        Ctx, E->getType(), Construction->getLocation(), Constructor, false,
        Arguments, false, Construction->isListInitialization(), false,
        Construction->requiresZeroInitialization(),
        Construction->getConstructionKind(),
        Construction->getParenOrBraceRange());
  }

  auto *Original = cast<CallExpr>(E);
  SmallVector<Expr *, 4> Arguments(Original->arguments());
  Arguments[Arguments.size() - Site.Arguments.size() + Index] = Wrapper;
  Expr *Callee = buildCallee(Original);
  SourceLocation End = Original->getRParenLoc();
  if (auto *Operator = dyn_cast<CXXOperatorCallExpr>(E))
    return CXXOperatorCallExpr::Create(
        Ctx, Operator->getOperator(), Callee, Arguments, E->getType(),
        E->getValueKind(), End, Original->getFPFeatures());
  if (isa<CXXMemberCallExpr>(E))
    return CXXMemberCallExpr::Create(Ctx, Callee, Arguments, E->getType(),
                                     E->getValueKind(), End,
                                     Original->getFPFeatures());
  return CallExpr::Create(Ctx, Callee, Arguments, E->getType(),
                          E->getValueKind(), End, Original->getFPFeatures());
}

/// A pool may take an empty callable for a signal, and a std::function that is
/// built from a wrapper is never empty. So a null pointer, or an empty holder
/// of the standard library, still goes to the original call. The user's own
/// class is tested through its wrapper, as one more test could have an effect.
bool CallWrapper::keepNullCallables() {
  const CXXRecordDecl *Class = Argument->getType()->getAsCXXRecordDecl();
  if (M.rule().isPreset() || !isNullable(Argument->getType()) ||
      isKnownFunction(Argument) || (Class && !isInLibrary(Class)))
    return true;
  Expr *IsSet = Argument->HasSideEffects(Ctx) || !isa<CallExpr>(Site.Whole)
                    ? nullptr
                    : Make.condition(Argument);
  if (!IsSet)
    return refuse("the callable may be empty, which a wrapper would hide");
  Expr *E = Site.Whole;
  Result.Replacement = new (Ctx)
      ConditionalOperator(IsSet, E->getExprLoc(), Result.Call, E->getExprLoc(),
                          E, E->getType(), E->getValueKind(), OK_Ordinary);
  return true;
}

bool CallWrapper::build(unsigned Attempt) {
  Expr *Wrapper = buildWrapper(Attempt);
  if (!Wrapper)
    return false;
  SmallVector<Expr *, 4> Written(Site.Arguments.take_while(
      [](const Expr *E) { return !isa<CXXDefaultArgExpr>(E); }));
  Written[Index] = Wrapper;
  const auto *Original = dyn_cast<CallExpr>(Site.Whole);
  New = Make.deduce(Old->getPrimaryTemplate(),
                    Original ? Original->getCallee()->IgnoreParenImpCasts()
                             : nullptr,
                    Written);
  if (!New || classifyCallable(New, Index, M.rule()).How != Handover::Arm)
    return refuse("the callee does not accept a wrapper");
  if (!changesOnlyTheCallable())
    return false;
  Wrapper = Make.convertArgument(Wrapper, New->getParamDecl(Index));
  if (!Wrapper)
    return false;
  Result.Call = Result.Replacement = buildCall(Wrapper);
  return keepNullCallables();
}

static WrappedCall skip(StringRef Why) { return {nullptr, nullptr, Why.str()}; }

WrappedCall Wrapping::wrap(const Call &Site, const rules::Match &M,
                           DeclContext *Owner, Timing When) {
  CallWrapper Wrapper(Make, Site, M);
  if (StringRef Misfit = Wrapper.findMisfit(When); !Misfit.empty())
    return skip(Misfit);
  QualType Callable = Wrapper.callableType();
  unsigned Attempt = Failures.lookup(Callable.getTypePtr());
  bool IsBuilt = false;
  auto Build = [&] {
    IsBuilt = Make.attempt(Owner, Site.Whole->getExprLoc(),
                           [&] { return Wrapper.build(Attempt); });
    if (IsBuilt && When == Timing::Early)
      EarlyCallees.push_back(Wrapper.New);
    else if (IsBuilt)
      Make.markUsed(Wrapper.New);
  };

  std::optional<Outline> Original;
  if (!M.rule().Copies) {
    Original.emplace(Site.Callee, Callable);
    if (Original->obstacle())
      return skip(Original->obstacle()->reason(P));
    if (Verdict Escape = Wrapper.proveLifetime())
      return skip(Escape->reason(P));
  }
  bool Compiles = true;
  if (When == Timing::Early)
    Build();
  else if (!(Compiles = Make.tryOut(Build)))
    ++Failures[Callable.getTypePtr()];
  if (!IsBuilt && Compiles)
    return skip(Wrapper.Result.WhyNot.empty()
                    ? "the callable cannot be put in a wrapper"
                    : Wrapper.Result.WhyNot);

  Verdict Doubt;
  if (Original && IsBuilt) {
    Outline Wrapped(Wrapper.New, Callable);
    Doubt = Wrapped.obstacle();
    if (!Doubt)
      Doubt = Wrapped.findDifference(*Original);
  }
  if (!Doubt && !Compiles)
    Doubt = {Site.Callee->getLocation(), "does not compile with a wrapper"};
  return Doubt ? skip(Doubt->reason(P, Compiles)) : Wrapper.Result;
}

bool Wrapping::instantiateEarlyCallees() {
  std::vector<FunctionDecl *> Callees = std::exchange(EarlyCallees, {});
  for (FunctionDecl *F : Callees)
    Make.markUsed(F);
  return !Callees.empty();
}

} // namespace tasktrail::plugin

#include "plugin/ast/Synthesizer.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/Initialization.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Overload.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace tasktrail::plugin {

static Expr *usable(ExprResult Result) {
  return Result.isUsable() && !Result.get()->containsErrors() ? Result.get()
                                                              : nullptr;
}

static Expr *ignoringAccess(Sema &S, llvm::function_ref<ExprResult()> Build) {
  auto &Language = const_cast<LangOptions &>(S.getLangOpts());
  bool Checked = Language.AccessControl;
  Language.AccessControl = false;
  ExprResult Result = Build();
  Language.AccessControl = Checked;
  return usable(Result);
}

Synthesizer::Synthesizer(Sema &S) : Ctx(S.getASTContext()), S(S) {}

bool Synthesizer::attempt(DeclContext *Owner, SourceLocation Where,
                          llvm::function_ref<bool()> Build) {
  SourceLocation Outer = std::exchange(Loc, Where);
  DiagnosticsEngine &Diags = S.getDiagnostics();
  bool WasQuiet = Diags.getIgnoreAllWarnings();
  Diags.setIgnoreAllWarnings(true);

  Sema::ContextRAII Inside(S, Owner);
  EnterExpressionEvaluationContext Evaluated(
      S, Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
  S.PushFunctionScope();
  Sema::SFINAETrap Trap(S, true);
  bool Built = Build() && !Trap.hasErrorOccurred();
  S.CleanupVarDeclMarking();
  S.DiscardCleanupsInEvaluationContext();
  S.PopFunctionScopeInfo();

  Diags.setIgnoreAllWarnings(WasQuiet);
  Loc = Outer;
  return Built;
}

void Synthesizer::finishInstantiations() {
  do
    S.PerformPendingInstantiations();
  while (S.DefineUsedVTables());
}

void Synthesizer::afterTheEnd(llvm::function_ref<void()> Work) {
  llvm::SaveAndRestore Reopened(S.TUScope, S.getCurScope());
  DiagnosticsEngine &Diags = S.getDiagnostics();
  bool WasQuiet = Diags.getIgnoreAllWarnings();
  Diags.setIgnoreAllWarnings(true);
  Work();
  Diags.setIgnoreAllWarnings(WasQuiet);
}

/// A trap counts errors even while they are suppressed.
bool Synthesizer::tryOut(llvm::function_ref<void()> Work) {
  finishInstantiations();
  DiagnosticsEngine &Diags = S.getDiagnostics();
  bool WasSuppressed = Diags.getSuppressAllDiagnostics();
  Diags.setSuppressAllDiagnostics(true);
  DiagnosticErrorTrap Trap(Diags);
  Work();
  finishInstantiations();
  Diags.setSuppressAllDiagnostics(WasSuppressed);
  return !Trap.hasErrorOccurred();
}

SourceLocation Synthesizer::nowhere() {
  SourceManager &SM = Ctx.getSourceManager();
  if (Nowhere.isInvalid())
    Nowhere = SM.getLocForStartOfFile(
        SM.createFileID(llvm::MemoryBuffer::getMemBuffer("\n", "<tasktrail>"),
                        SrcMgr::C_System));
  return Nowhere;
}

FunctionDecl *Synthesizer::declare(StringRef Name, QualType Result,
                                   ArrayRef<QualType> Parameters,
                                   FunctionType::ExtInfo Info) {
  // C linkage gives a known symbol, and one that CodeGen must emit even when a
  // parameter's type is local to this file.
  if (!ExternC)
    ExternC = Ctx.getTranslationUnitDecl();
  if (S.getLangOpts().CPlusPlus && ExternC->isTranslationUnit())
    ExternC = LinkageSpecDecl::Create(Ctx, ExternC, {}, {},
                                      LinkageSpecLanguageIDs::C, true);

  FunctionProtoType::ExtProtoInfo Prototype;
  Prototype.ExtInfo = Info;
  QualType Type = Ctx.getFunctionType(Result, Parameters, Prototype);
  auto *F =
      FunctionDecl::Create(Ctx, ExternC, Loc, Loc, &Ctx.Idents.get(Name), Type,
                           Ctx.getTrivialTypeSourceInfo(Type, Loc), SC_None);
  SmallVector<ParmVarDecl *, 8> Declared;
  for (QualType T : Parameters) {
    Declared.push_back(ParmVarDecl::Create(Ctx, F, Loc, Loc, nullptr, T,
                                           nullptr, SC_None, nullptr));
    Declared.back()->setScopeInfo(0, Declared.size() - 1);
  }
  F->setParams(Declared);
  F->setImplicit();
  return F;
}

Expr *Synthesizer::callExternal(StringRef Name, QualType Result,
                                ArrayRef<Expr *> Arguments) {
  if (llvm::is_contained(Arguments, nullptr))
    return nullptr;
  FunctionDecl *&Hook = Hooks[Name];
  if (!Hook) {
    SmallVector<QualType, 4> Parameters;
    for (const Expr *Argument : Arguments)
      Parameters.push_back(Argument->getType());
    Hook = declare(Name, Result, Parameters);
    Hook->addAttr(NoThrowAttr::CreateImplicit(Ctx));
    Hook->addAttr(VisibilityAttr::CreateImplicit(Ctx, VisibilityAttr::Default));
  }
  return call(refer(Hook), Arguments);
}

Expr *Synthesizer::callHook(const EntryPoint &Called,
                            ArrayRef<Expr *> Arguments) {
  auto TypeOf = [&](AbiType Kind) -> QualType {
    if (Kind == AbiType::Pointer)
      return Ctx.getPointerType(Ctx.VoidTy.withConst());
    return Kind == AbiType::Void    ? Ctx.VoidTy
           : Kind == AbiType::Int32 ? Ctx.UnsignedIntTy
                                    : Ctx.UnsignedLongLongTy;
  };
  SmallVector<Expr *, 3> Converted;
  for (auto [Kind, Argument] : llvm::zip_equal(Called.Parameters, Arguments))
    Converted.push_back(cast(Argument, TypeOf(Kind)));
  return callExternal(Called.Symbol, TypeOf(Called.Result), Converted);
}

DeclContextLookupResult Synthesizer::lookUpInPrelude(StringRef Name) {
  for (NamedDecl *Found :
       Ctx.getTranslationUnitDecl()->lookup(&Ctx.Idents.get("__tasktrail")))
    if (auto *Prelude = dyn_cast<NamespaceDecl>(Found))
      return Prelude->lookup(&Ctx.Idents.get(Name));
  return {};
}

bool Synthesizer::preludeHas(StringRef Name) {
  return S.getLangOpts().CPlusPlus && !lookUpInPrelude(Name).empty();
}

Expr *Synthesizer::callPrelude(StringRef Name, ArrayRef<Expr *> Arguments,
                               ArrayRef<TemplateArgument> Explicit) {
  if (!preludeHas(Name) || llvm::is_contained(Arguments, nullptr))
    return nullptr;
  TemplateArgumentListInfo Written(Loc, Loc);
  for (const TemplateArgument &Argument : Explicit)
    Written.addArgument(S.getTrivialTemplateArgumentLoc(Argument, {}, Loc));

  OverloadCandidateSet Candidates(Loc, OverloadCandidateSet::CSK_Normal);
  UnresolvedSet<4> Overloads;
  for (NamedDecl *Found : lookUpInPrelude(Name))
    Overloads.addDecl(Found);
  S.AddFunctionCandidates(Overloads, Arguments, Candidates,
                          Explicit.empty() ? nullptr : &Written);
  OverloadCandidateSet::iterator Best;
  if (Candidates.BestViableFunction(S, Loc, Best) != OR_Success)
    return nullptr;
  return call(refer(Best->Function), Arguments);
}

QualType Synthesizer::preludeType(StringRef Name,
                                  ArrayRef<TemplateArgument> Arguments) {
  EnterExpressionEvaluationContext Unevaluated(
      S, Sema::ExpressionEvaluationContext::Unevaluated);
  Expr *Call = callPrelude(Name, {}, Arguments);
  return Call ? Call->getType()->getPointeeType().getCanonicalType()
              : QualType();
}

FunctionDecl *Synthesizer::deduce(FunctionTemplateDecl *Template,
                                  const Expr *Callee,
                                  ArrayRef<Expr *> Arguments) {
  TemplateArgumentListInfo Written;
  const auto *Member = dyn_cast_or_null<MemberExpr>(Callee);
  if (Member)
    Member->copyTemplateArgumentsInto(Written);
  else if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Callee))
    Name->copyTemplateArgumentsInto(Written);
  TemplateArgumentListInfo *Explicit = Written.size() ? &Written : nullptr;

  OverloadCandidateSet Candidates(Loc, OverloadCandidateSet::CSK_Normal);
  auto Found = DeclAccessPair::make(Template, AS_public);
  auto *Method = dyn_cast<CXXMethodDecl>(Template->getTemplatedDecl());
  if (Method && !isa<CXXConstructorDecl>(Method)) {
    // With no object type, Sema takes the object as fitting, which it did.
    S.AddMethodTemplateCandidate(
        Template, Found, Method->getParent(), Explicit, QualType(),
        Expr::Classification::makeSimpleLValue(), Arguments, Candidates);
  } else {
    S.AddTemplateOverloadCandidate(Template, Found, Explicit, Arguments,
                                   Candidates);
  }
  OverloadCandidateSet::iterator Best;
  if (Candidates.BestViableFunction(S, Loc, Best) != OR_Success)
    return nullptr;
  FunctionDecl *F = Best->Function;
  if (F->getReturnType()->isUndeducedType() &&
      S.DeduceReturnType(F, Loc, false))
    return nullptr;
  return F;
}

void Synthesizer::markUsed(FunctionDecl *F) {
  S.MarkFunctionReferenced(nowhere(), F);
}

Expr *Synthesizer::convertArgument(Expr *Argument, ParmVarDecl *Parameter) {
  return usable(S.PerformCopyInitialization(
      InitializedEntity::InitializeParameter(Ctx, Parameter), Loc, Argument));
}

Expr *Synthesizer::refer(ValueDecl *D) {
  if (!D)
    return nullptr;
  bool IsValue = isa<EnumConstantDecl>(D) ||
                 (isa<FunctionDecl>(D) && !S.getLangOpts().CPlusPlus);
  return S.BuildDeclRefExpr(D, D->getType().getNonReferenceType(),
                            IsValue ? VK_PRValue : VK_LValue, Loc);
}

Expr *Synthesizer::integer(int64_t Value, QualType Type) {
  llvm::APInt Bits(64, Value, /*isSigned=*/true);
  return cast(IntegerLiteral::Create(Ctx, Bits, Ctx.LongLongTy, Loc), Type);
}

Expr *Synthesizer::string(StringRef Text) {
  return StringLiteral::Create(
      Ctx, Text, StringLiteralKind::Ordinary, /*Pascal=*/false,
      Ctx.getStringLiteralArrayType(Ctx.CharTy, Text.size()), Loc);
}

Expr *Synthesizer::member(Expr *Base, StringRef Name, bool IsArrow) {
  if (!Base)
    return nullptr;
  return ignoringAccess(S, [&] {
    CXXScopeSpec NoQualifier;
    return S.BuildMemberReferenceExpr(
        Base, Base->getType(), Loc, IsArrow, NoQualifier, SourceLocation(),
        nullptr, DeclarationNameInfo(&Ctx.Idents.get(Name), Loc), nullptr,
        nullptr);
  });
}

Expr *Synthesizer::cast(Expr *Value, QualType To) {
  if (!Value)
    return nullptr;
  Expr *Cast = usable(S.BuildCStyleCastExpr(
      Loc, Ctx.getTrivialTypeSourceInfo(To, Loc), Loc, Value));
  // The type of a written cast enters the debug information, even from a probe
  // that is then dropped.
  auto *Written = dyn_cast_or_null<CStyleCastExpr>(Cast);
  if (!Written || !To->isIntegerType())
    return Cast;
  return ImplicitCastExpr::Create(Ctx, To, Written->getCastKind(),
                                  Written->getSubExpr(), nullptr, VK_PRValue,
                                  FPOptionsOverride());
}

Expr *Synthesizer::call(Expr *Callee, ArrayRef<Expr *> Arguments) {
  if (!Callee)
    return nullptr;
  SmallVector<Expr *, 4> Copy(Arguments);
  return ignoringAccess(
      S, [&] { return S.BuildCallExpr(nullptr, Callee, Loc, Copy, Loc); });
}

Expr *Synthesizer::rawPointer(Expr *Value) {
  if (Value && Value->getType()->isRecordType() && S.getLangOpts().CPlusPlus) {
    ParsedType Object;
    bool MayBePseudoDestructor = false;
    Value = usable(S.ActOnStartCXXMemberReference(
        nullptr, Value, Loc, tok::arrow, Object, MayBePseudoDestructor));
  }
  Value = decay(Value);
  return Value && Value->getType()->isPointerType() ? Value : nullptr;
}

Expr *Synthesizer::addressOf(Expr *Value) {
  return Value ? usable(S.CreateBuiltinUnaryOp(Loc, UO_AddrOf, Value))
               : nullptr;
}

Expr *Synthesizer::decay(Expr *Value) {
  return Value ? usable(S.DefaultFunctionArrayLvalueConversion(Value))
               : nullptr;
}

Expr *Synthesizer::unary(UnaryOperatorKind Operator, Expr *Value) {
  return Value ? usable(S.BuildUnaryOp(nullptr, Loc, Operator, Value))
               : nullptr;
}

Expr *Synthesizer::binary(BinaryOperatorKind Operator, Expr *Left,
                          Expr *Right) {
  return Left && Right
             ? usable(S.BuildBinOp(nullptr, Loc, Operator, Left, Right))
             : nullptr;
}

Expr *Synthesizer::condition(Expr *Value) {
  return Value ? usable(S.CheckBooleanCondition(Loc, Value)) : nullptr;
}

Expr *Synthesizer::assign(Expr *To, Expr *Value) {
  return To && Value ? usable(S.CreateBuiltinBinOp(Loc, BO_Assign, To, Value))
                     : nullptr;
}

Expr *Synthesizer::braces(ArrayRef<Expr *> Items) {
  SmallVector<Expr *, 2> Copy(Items);
  return usable(S.BuildInitList(Loc, Copy, Loc));
}

Expr *Synthesizer::construct(QualType Type, ArrayRef<Expr *> Items) {
  Expr *List = Type.isNull() ? nullptr : braces(Items);
  if (!List)
    return nullptr;
  return usable(S.BuildCXXTypeConstructExpr(
      Ctx.getTrivialTypeSourceInfo(Type, Loc), Loc, List, Loc,
      /*ListInitialization=*/true));
}

ValueDecl *Synthesizer::staticMember(QualType Class, StringRef Name) {
  if (!Class->isRecordType() || !isComplete(Class))
    return nullptr;
  LookupResult Found(S, &Ctx.Idents.get(Name), Loc, Sema::LookupOrdinaryName);
  Found.suppressDiagnostics();
  S.LookupQualifiedName(Found, Class->getAsCXXRecordDecl());
  auto *Member = Found.getAsSingle<ValueDecl>();
  return Member && !Member->isCXXInstanceMember() ? Member : nullptr;
}

bool Synthesizer::isComplete(QualType Type) {
  return S.isCompleteType(Loc, Type);
}

bool Synthesizer::copiesByTemplate(CXXRecordDecl *Class) {
  auto IsTemplate = [](const CXXConstructorDecl *Chosen) {
    return Chosen && Chosen->getPrimaryTemplate();
  };
  return llvm::any_of(S.LookupConstructors(Class),
                      llvm::IsaPred<FunctionTemplateDecl>) &&
         (IsTemplate(S.LookupCopyingConstructor(Class, 0)) ||
          IsTemplate(S.LookupMovingConstructor(Class, Qualifiers::Const)));
}

bool Synthesizer::isNoexcept(const FunctionDecl *F) {
  const FunctionProtoType *Type =
      S.ResolveExceptionSpec(Loc, F->getType()->castAs<FunctionProtoType>());
  return Type && Type->isNothrow();
}

VarDecl *Synthesizer::bind(Expr *Value, Statements &Out) {
  if (!Value || Value->getType()->isVoidType() || Value->hasPlaceholderType())
    return nullptr;
  QualType T = Value->getType();
  if (!T->isScalarType())
    T = Value->isLValue() ? Ctx.getLValueReferenceType(T)
                          : Ctx.getRValueReferenceType(T);
  auto *Local =
      VarDecl::Create(Ctx, S.CurContext, Loc, Loc, &Ctx.Idents.get("value"), T,
                      Ctx.getTrivialTypeSourceInfo(T, Loc), SC_None);
  Local->setImplicit();
  S.AddInitializerToDecl(Local, Value, /*DirectInit=*/false);
  if (Local->isInvalidDecl())
    return nullptr;
  Out.push_back(new (Ctx) DeclStmt(DeclGroupRef(Local), Loc, Loc));
  return Local;
}

Stmt *Synthesizer::statement(Expr *Value) {
  return Value ? usable(S.ActOnFinishFullExpr(Value, /*DiscardedValue=*/false))
               : nullptr;
}

Stmt *Synthesizer::block(ArrayRef<Stmt *> Body) {
  if (llvm::is_contained(Body, nullptr))
    return nullptr;
  return CompoundStmt::Create(Ctx, Body, FPOptionsOverride(), Loc, Loc);
}

Stmt *Synthesizer::branch(Expr *Condition, Stmt *Then, Stmt *Else) {
  Condition = condition(Condition);
  if (!Condition || !Then)
    return nullptr;
  return IfStmt::Create(Ctx, Loc, IfStatementKind::Ordinary, nullptr, nullptr,
                        Condition, Loc, Loc, Then, Loc, Else);
}

Stmt *Synthesizer::select(Expr *Value,
                          ArrayRef<std::pair<uint64_t, Stmt *>> Cases) {
  QualType Bits = Ctx.UnsignedLongLongTy;
  Value = cast(Value, Bits);
  if (!Value)
    return nullptr;
  auto *Switch = SwitchStmt::Create(Ctx, nullptr, nullptr, Value, Loc, Loc);
  Statements Body;
  for (auto [Number, Then] : Cases) {
    if (!Then)
      return nullptr;
    CaseStmt *Case =
        CaseStmt::Create(Ctx, integer(Number, Bits), nullptr, Loc, {}, Loc);
    Case->setSubStmt(Then);
    Switch->addSwitchCase(Case);
    Body.append({Case, new (Ctx) BreakStmt(Loc)});
  }
  Switch->setBody(block(Body));
  return Switch;
}

Stmt *Synthesizer::loop(Expr *Condition, Expr *Step, Stmt *Body) {
  Condition = cast_or_null<Expr>(statement(condition(Condition)));
  Step = cast_or_null<Expr>(statement(Step));
  if (!Condition || !Step || !Body)
    return nullptr;
  return new (Ctx)
      ForStmt(Ctx, nullptr, Condition, nullptr, Step, Body, Loc, Loc, Loc);
}

Stmt *Synthesizer::leaveLoop() { return new (Ctx) BreakStmt(Loc); }

Stmt *Synthesizer::swallowExceptions(Stmt *Body) {
  if (!Body || !S.getLangOpts().CXXExceptions)
    return Body;
  Stmt *CatchAll = new (Ctx) CXXCatchStmt(Loc, nullptr, block({}));
  return CXXTryStmt::Create(Ctx, Loc, llvm::cast<CompoundStmt>(block({Body})),
                            CatchAll);
}

} // namespace tasktrail::plugin

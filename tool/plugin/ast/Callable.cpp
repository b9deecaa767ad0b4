#include "plugin/ast/Callable.h"
#include "plugin/ast/Obstacle.h"

using namespace clang;

namespace tasktrail::plugin {

DeclContextLookupResult callOperators(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class)
    return {};
  return rules::findMembers(
      Class,
      Class->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call));
}

static bool isWrapper(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && rules::ruleName(Class) == "__tasktrail::__wrapper::__task";
}

bool isNullable(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class)
    return T->isPointerType() || T->isMemberPointerType();
  ASTContext &Ctx = Class->getASTContext();
  return !rules::findMembers(
              Class,
              Ctx.DeclarationNames.getCXXConversionFunctionName(Ctx.BoolTy))
              .empty();
}

static bool isDeduced(const FunctionDecl *F, unsigned Index) {
  const FunctionTemplateDecl *Template = F->getPrimaryTemplate();
  if (!Template)
    return false;
  const FunctionDecl *Pattern = Template->getTemplatedDecl();
  // A pack is taken to hold whatever the other parameters leave over.
  unsigned PackSize = F->getNumParams() + 1 - Pattern->getNumParams();
  unsigned Next = 0;
  for (const ParmVarDecl *Parameter : Pattern->parameters()) {
    Next += Parameter->isParameterPack() ? PackSize : 1;
    if (Index < Next)
      return Parameter->getType()
          .getNonPackExpansionType()
          .getNonReferenceType()
          ->isTemplateTypeParmType();
  }
  return false;
}

/// A holder is refilled by building a new one from a wrapper, which loses
/// whatever else it carried, such as a priority or a future. This returns a
/// member that suggests there is such a thing.
static const NamedDecl *findOtherState(const CXXRecordDecl *Class) {
  static constexpr llvm::StringLiteral Harmless[] = {
      "asSharedProxy", "asStdFunction",       "assign", "clear",
      "empty",         "heapAllocatedMemory", "reset",  "swap",
      "target",        "target_type"};
  for (const Decl *D : Class->getDefinition()->decls()) {
    const auto *Member = dyn_cast<NamedDecl>(D);
    if (!Member || Member->getAccess() != AS_public ||
        !Member->isCXXInstanceMember())
      continue;
    const FunctionDecl *Method = Member->getAsFunction();
    if (isa_and_nonnull<CXXConstructorDecl>(Method)) {
      // Those of the standard library that take more ignore it: an allocator.
      if (Method->getNumParams() > 1 && !Class->isInStdNamespace() &&
          llvm::any_of(Method->parameters().drop_front(),
                       [](const ParmVarDecl *P) {
                         return !P->getType()->isDependentType();
                       }))
        return Method;
    } else if (Member->getIdentifier() &&
               !llvm::is_contained(Harmless, Member->getName())) {
      return Member;
    }
  }
  return nullptr;
}

static CallableParameter classifyHolder(QualType Parameter) {
  QualType T = Parameter.getNonReferenceType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class)
    return {Handover::Refused,
            "a function pointer cannot carry a task; if a data pointer goes "
            "with it, use 'function' and 'data'"};
  if (Class->hasTrivialDestructor())
    return {Handover::Refused, "the parameter does not own the callable"};
  if (const NamedDecl *State = findOtherState(Class))
    return {Handover::Refused,
            "the parameter holds more than a callable: see '" +
                rules::ruleName(State) + "'"};
  if (!Parameter->isReferenceType() ||
      (Parameter->isRValueReferenceType() && !T.isConstQualified()))
    return {Handover::Rewrap, ""};
  return {Handover::Lend, ""};
}

Handover classifyDeducedHolder(QualType Parameter) {
  const CXXRecordDecl *Class =
      Parameter.getNonReferenceType()->getAsCXXRecordDecl();
  if (!Class ||
      llvm::none_of(Class->getDefinition()->decls(), [](const Decl *D) {
        return isa<FunctionTemplateDecl>(D) &&
               isa<CXXConstructorDecl>(D->getAsFunction());
      }))
    return Handover::Refused;
  return classifyHolder(Parameter).How;
}

bool tellsItsContent(QualType Holder) {
  return llvm::any_of(
      rules::findMembers(Holder->getAsCXXRecordDecl(), "target"),
      [](const NamedDecl *D) { return isa<FunctionTemplateDecl>(D); });
}

/// A wrapper has just the two usual constructors, so it would never reach a
/// `C(C &)` beside `C(const C &)`, or a `C(const C &&)`.
static bool copiesByConstness(const CXXRecordDecl *Class) {
  return Class &&
         llvm::any_of(
             Class->ctors(), [](const CXXConstructorDecl *Constructor) {
               unsigned Qualifiers = 0;
               return Constructor->isCopyOrMoveConstructor(Qualifiers) &&
                      !Constructor->isDefaulted() &&
                      Constructor->isMoveConstructor() ==
                          bool(Qualifiers & Qualifiers::Const);
             });
}

/// Whether \p T is a completion token such as `as_tuple(handler)`.
static bool adaptsCallable(QualType T) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T->getAsCXXRecordDecl());
  if (!Class || !Class->getTemplateArgs().size() ||
      Class->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return false;
  QualType Inner = Class->getTemplateArgs()[0].getAsType();
  return Inner->isFunctionPointerType() || !callOperators(Inner).empty() ||
         adaptsCallable(Inner);
}

CallableParameter classifyCallable(const FunctionDecl *F, unsigned Index,
                                   const rules::Rule &R) {
  QualType Parameter = F->getParamDecl(Index)->getType();
  QualType T = Parameter.getNonReferenceType();
  if (isWrapper(T))
    return {Handover::Arm, ""};
  if (!T->isFunctionType() && !T->isFunctionPointerType() &&
      !T->isMemberFunctionPointerType() && callOperators(T).empty() &&
      !(R.OnlyVoid && R.isPreset() && adaptsCallable(T)))
    return {Handover::None, "the argument is not a callable"};

  if (!isDeduced(F, Index))
    return classifyHolder(Parameter);
  // Refilling is the lesser change, so a std::function is refilled even where
  // its type is deduced. But a stand-in for one that is not const needs a
  // proof, which a preset's callee is not put to.
  Handover AsHolder = classifyDeducedHolder(Parameter);
  if (AsHolder != Handover::Refused && tellsItsContent(T) &&
      !(AsHolder == Handover::Lend && !T.isConstQualified() && R.isPreset()))
    return {AsHolder, ""};
  if (llvm::any_of(callOperators(T), [](const NamedDecl *Operator) {
        return Operator->getAccess() != AS_public;
      }))
    return {Handover::Refused, "the callable's call operator is not public"};
  if (copiesByConstness(T->getAsCXXRecordDecl()))
    return {Handover::Refused, "the callable has a copy or move constructor "
                               "that a wrapper's would not choose"};
  return {Handover::Wrap, ""};
}

static bool applyTogether(const rules::Rule &First, const rules::Rule &Second) {
  using rules::SpawnForm;
  auto NamesWork = [](const rules::Rule &R) {
    return R.Subject->From == rules::Value::Root::Parameter &&
           (R.Form == SpawnForm::Callable || R.Form == SpawnForm::Coroutine);
  };
  if (First.Form == SpawnForm::Callback)
    return Second.Form == First.Form;
  return NamesWork(First) && NamesWork(Second) &&
         First.isPreset() == Second.isPreset();
}

SmallVector<const rules::Match *, 1>
chooseSpawns(const FunctionDecl *F, ArrayRef<rules::Match> Matches) {
  SmallVector<const rules::Match *, 1> Chosen, Unsuited;
  SmallVector<unsigned, 2> Taken;
  for (const rules::Match &M : Matches) {
    if (M.Plays != rules::Role::Spawn)
      continue;
    const rules::Rule &R = M.rule();
    std::optional<unsigned> Index = M.parameter(F, *R.Subject);
    bool Suits = Index || !R.Subject->isArgument();
    if (Index && R.Form == rules::SpawnForm::Callable)
      Suits = classifyCallable(F, *Index, R).How != Handover::None;
    if (!Suits) {
      if (Unsuited.empty() && (Index || !(R.isPreset() || M.IsFactory)))
        Unsuited.push_back(&M);
    } else if (!llvm::is_contained(Taken, Index.value_or(~0U)) &&
               (Chosen.empty() || applyTogether(Chosen[0]->rule(), R))) {
      Taken.push_back(Index.value_or(~0U));
      Chosen.push_back(&M);
    }
  }
  return Chosen.empty() ? Unsuited : Chosen;
}

static TemplateArgument constant(ASTContext &Ctx, uint64_t Value, QualType T) {
  return {Ctx, Ctx.MakeIntValue(Value, T), T};
}

/// The call operator that a wrapper can declare again, just as it is.
static const CXXMethodDecl *soleCallOperator(QualType Callable, bool IsPreset) {
  DeclContextLookupResult Found = callOperators(Callable);
  const auto *Operator =
      Found.isSingleResult() ? dyn_cast<CXXMethodDecl>(Found.front()) : nullptr;
  if (!Operator || !Operator->isImplicitObjectMemberFunction() ||
      Operator->isVariadic() || Operator->isVolatile() ||
      Operator->isDeleted() || Operator->getRefQualifier() != RQ_None ||
      Operator->getReturnType()->isUndeducedType())
    return nullptr;
  // Passing on a parameter that is taken by value moves it once more.
  for (const ParmVarDecl *Parameter : Operator->parameters()) {
    const CXXRecordDecl *Class = Parameter->getType()->getAsCXXRecordDecl();
    if (Parameter->hasDefaultArg() || (Class && !Class->hasDefinition()))
      return nullptr;
    if (Class && !Class->canPassInRegisters() &&
        (IsPreset || !Class->hasNonTrivialMoveConstructor() ||
         movesVisibly(Class)))
      return nullptr;
  }
  return Operator;
}

/// Whether asking for the result of a const call could instantiate the body of
/// an operator that the program never calls.
static bool mayHideConstError(QualType Callable) {
  DeclContextLookupResult Operators = callOperators(Callable);
  return !Operators.isSingleResult() &&
         llvm::any_of(Operators, [](const NamedDecl *D) {
           const auto *Method = dyn_cast_or_null<CXXMethodDecl>(
               D->getUnderlyingDecl()->getAsFunction());
           return Method && Method->isConst() &&
                  Method->getDeclaredReturnType()->getContainedAutoType();
         });
}

QualType wrapperType(Synthesizer &Make, QualType Callable, QualType Held,
                     bool IsPreset, unsigned Attempt) {
  if (Held.isNull())
    return {};
  ASTContext &Ctx = Make.Ctx;
  QualType Signature = mayHideConstError(Callable) ? Ctx.IntTy : Ctx.VoidTy;
  bool IsNoexcept = false;
  const CXXMethodDecl *Operator = soleCallOperator(Callable, IsPreset);
  if (Operator && !isNullable(Callable)) {
    FunctionProtoType::ExtProtoInfo Info;
    Info.TypeQuals = Operator->getMethodQualifiers();
    Signature = Ctx.getFunctionType(
        Operator->getReturnType(),
        Operator->getType()->castAs<FunctionProtoType>()->getParamTypes(),
        Info);
    IsNoexcept = Make.isNoexcept(Operator);
  }
  return Make.preludeType("__task_type",
                          {Callable, Held, Signature,
                           constant(Ctx, IsNoexcept, Ctx.BoolTy),
                           constant(Ctx, Attempt, Ctx.UnsignedIntTy)});
}

QualType holderWrapperType(Synthesizer &Make, QualType Holder) {
  return wrapperType(Make, Holder, loanType(Make, Holder, /*Pinned=*/true),
                     /*IsPreset=*/true, /*Attempt=*/0);
}

QualType finderType(Synthesizer &Make, Fingerprint Words) {
  ASTContext &Ctx = Make.Ctx;
  return Make.preludeType(
      "__finder_type", {constant(Ctx, Words.Direct, Ctx.UnsignedLongLongTy),
                        constant(Ctx, Words.Virtual, Ctx.UnsignedLongLongTy)});
}

QualType loanType(Synthesizer &Make, QualType Callable, bool Pinned) {
  return Make.preludeType(
      "__loan_type", {Callable, constant(Make.Ctx, Pinned, Make.Ctx.BoolTy)});
}

} // namespace tasktrail::plugin

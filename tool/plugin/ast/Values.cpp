#include "plugin/ast/Values.h"
#include "support/NearMisses.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using tasktrail::rules::Value;

namespace tasktrail::plugin {

static std::string quoted(const FunctionDecl *F) {
  return "'" + rules::ruleName(F) + "'";
}

static std::string quoted(QualType T, const ASTContext &Ctx) {
  return "'" + T.getUnqualifiedType().getAsString(Ctx.getPrintingPolicy()) +
         "'";
}

static bool pointsToCharacters(QualType T) {
  return T->isPointerType() && (T->getPointeeType()->isCharType() ||
                                T->getPointeeType()->isChar8Type());
}

/// The address of the object that \p Result is, or points to in any way.
static Expr *pointerTo(Synthesizer &Make, Expr *Result) {
  QualType T = Result->getType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  DeclarationName Arrow =
      Make.Ctx.DeclarationNames.getCXXOperatorName(OO_Arrow);
  bool IsObject =
      T->isRecordType() && (!Class || rules::findMembers(Class, Arrow).empty());
  return IsObject ? Make.addressOf(Result) : Make.rawPointer(Result);
}

static bool isString(QualType T, ASTContext &Ctx) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return pointsToCharacters(T) ||
         (Class &&
          !rules::findMembers(Class, &Ctx.Idents.get("data")).empty() &&
          !rules::findMembers(Class, &Ctx.Idents.get("size")).empty());
}

std::optional<std::string> templateArgumentText(const FunctionDecl *F,
                                                const Value &V) {
  auto Arguments = rules::templateArguments(F);
  if (size_t(V.Index) >= Arguments.size())
    return std::nullopt;
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Arguments[V.Index].print(F->getASTContext().getPrintingPolicy(), Out,
                           /*IncludeType=*/false);
  return Text;
}

Misfit missingParameter(const FunctionDecl *F, const Value &V) {
  if (V.From == Value::Root::Position)
    return {&V,
            quoted(F) + " has no argument " + std::to_string(V.Index) +
                "; it takes " + std::to_string(F->getNumParams()) +
                ", counted from 0",
            true};
  std::vector<std::string> Names;
  for (const FunctionDecl *Redeclaration : F->redecls())
    for (const ParmVarDecl *Parameter : Redeclaration->parameters())
      if (Parameter->getIdentifier())
        Names.push_back(Parameter->getName().str());
  return {&V,
          quoted(F) + " has no parameter '" + V.Name + "'" +
              didYouMean(V.Name, Names, "$"),
          true};
}

std::nullptr_t ValueBuilder::fail(const Value &V, const Twine &Why,
                                  bool IsAbsent) {
  if (!Problem.Of)
    Problem = {&V, Why.str(), IsAbsent};
  return nullptr;
}

Expr *ValueBuilder::staticMember(const Value &V) {
  auto Arguments = rules::templateArguments(Callee);
  const TemplateArgument &Argument = Arguments[V.Index];
  ValueDecl *Member = Argument.getKind() == TemplateArgument::Type
                          ? Make.staticMember(Argument.getAsType(), V.Name)
                          : nullptr;
  if (!Member)
    return fail(V, "'" + *templateArgumentText(Callee, V) +
                       "' has no static member '" + V.Name + "'");
  const auto *Variable = dyn_cast<VarDecl>(Member);
  if (Variable && !Variable->isUsed() && !Variable->isConstexpr() &&
      Variable->getTemplateSpecializationKind() == TSK_ImplicitInstantiation &&
      !Variable->isUsableInConstantExpressions(Make.Ctx))
    return fail(V, "reading '" + V.Text +
                       "' would add its initializer to the program");
  return Make.refer(Member);
}

Expr *ValueBuilder::root(const Value &V) {
  switch (V.From) {
  case Value::Root::Literal:
    return Make.string(V.Text);
  case Value::Root::This:
    if (!Self)
      return fail(V, quoted(Callee) + " has no 'this'", /*IsAbsent=*/true);
    // An overrider's `this` may lie elsewhere in the object.
    if (const auto *Named = dyn_cast<CXXMethodDecl>(Matched.Named);
        Named && !Matched.IsFactory)
      return Make.cast(Make.refer(Self), Named->getThisType());
    return Make.refer(Self);
  case Value::Root::TemplateArgument:
    if (std::optional<std::string> Text = templateArgumentText(Callee, V))
      return V.Name.empty() ? Make.string(*Text) : staticMember(V);
    return fail(V,
                quoted(Callee) + " has no template argument " + Twine(V.Index),
                /*IsAbsent=*/true);
  case Value::Root::Position:
  case Value::Root::Parameter:
    if (std::optional<unsigned> Index = Matched.parameter(Callee, V))
      return Make.refer(Parameters[*Index]);
    return fail(V, missingParameter(Callee, V).Why, /*IsAbsent=*/true);
  }
  llvm_unreachable("every root is handled");
}

static std::string noSuchMember(QualType Owner, const Value::Step &Step,
                                const ASTContext &Ctx) {
  std::vector<std::string> Names;
  if (const RecordDecl *Class = Owner->getAsRecordDecl())
    for (const Decl *Member : Class->decls())
      if (const auto *Named = dyn_cast<NamedDecl>(Member))
        if (Named->getIdentifier() && !Named->isImplicit())
          Names.push_back(Named->getName().str() +
                          (Named->getAsFunction() ? "()" : ""));
  std::string Written = Step.Member + (Step.IsCall ? "()" : "");
  if (llvm::is_contained(Names, Written))
    return "'" + Written + "' of " + quoted(Owner, Ctx) +
           " cannot be used here";
  return quoted(Owner, Ctx) + " has no member '" + Written + "'" +
         didYouMean(Written, Names);
}

Stmt *ValueBuilder::steps(const Value &V, size_t Next, Expr *SoFar, Use Then,
                          Stmt *IfNull) {
  if (Next == V.Steps.size())
    return Then(SoFar);
  const Value::Step &Step = V.Steps[Next];
  QualType Owner = SoFar->getType();

  // `this.x` is taken for `this->x`, and likewise for any other pointer.
  Synthesizer::Statements Outer;
  VarDecl *Pointer = nullptr;
  if (Step.IsArrow || Owner->isPointerType()) {
    Pointer = Make.bind(Make.rawPointer(SoFar), Outer);
    if (!Pointer)
      return fail(V, quoted(Owner, Make.Ctx) + " is not a pointer; write '." +
                         Step.Member + "'");
    SoFar = Make.refer(Pointer);
    Owner = Pointer->getType()->getPointeeType();
  }

  Synthesizer::Statements Inner;
  Expr *Result =
      Step.Member.empty() ? SoFar : Make.member(SoFar, Step.Member, Pointer);
  if (Step.IsCall)
    Result = Make.refer(Make.bind(Make.call(Result), Inner));
  if (!Result || Result->hasPlaceholderType())
    return fail(V, noSuchMember(Owner, Step, Make.Ctx));
  Inner.push_back(steps(V, Next + 1, Result, Then, IfNull));
  if (!Pointer)
    return Make.block(Inner);
  // The callee may accept null, and reading a value must not be what crashes.
  Outer.push_back(Make.branch(Make.refer(Pointer), Make.block(Inner), IfNull));
  return Make.block(Outer);
}

Stmt *ValueBuilder::withValue(const Value &V, StringRef Wanted, Use Then,
                              Stmt *IfNull) {
  Expr *Root = root(V);
  if (!Root)
    return nullptr;
  auto Checked = [&](Expr *Result) -> Stmt * {
    if (Stmt *Used = Then(Result))
      return Used;
    return fail(V, "'" + V.Text + "' of " + quoted(Callee) + " has type " +
                       quoted(Result->getType(), Make.Ctx) + ", which is not " +
                       Wanted);
  };
  return steps(V, 0, Root, Checked, IfNull);
}

Stmt *ValueBuilder::callValueHook(const EntryPoint &Called, tasktrail_role Role,
                                  ArrayRef<Expr *> Rest) {
  SmallVector<Expr *, 3> Arguments = {
      Make.integer(Role, Make.Ctx.UnsignedIntTy)};
  llvm::append_range(Arguments, Rest);
  return Make.statement(Make.callHook(Called, Arguments));
}

Stmt *ValueBuilder::report(tasktrail_role Role, Expr *Result, Expr *Limit) {
  ASTContext &Ctx = Make.Ctx;
  QualType Text = Ctx.getPointerType(Ctx.CharTy.withConst());
  QualType T = Result->getType();
  if (T->isRecordType()) {
    Expr *Data = Make.call(Make.member(Result, "data", false));
    Expr *Size = Make.call(Make.member(Result, "size", false));
    if (!Data || !Size || !pointsToCharacters(Data->getType()))
      return nullptr;
    return callValueHook(
        hooks::value_text, Role,
        {Make.cast(Data, Text), Make.cast(Size, Ctx.getSizeType())});
  }
  if (T->isIntegralOrEnumerationType()) {
    bool IsSigned = T->isSignedIntegerOrEnumerationType();
    return callValueHook(
        IsSigned ? hooks::value_int : hooks::value_uint, Role,
        {Make.cast(Result,
                   IsSigned ? Ctx.LongLongTy : Ctx.UnsignedLongLongTy)});
  }

  // A full array has no NUL to end it. One of a single element is the old way
  // to write a flexible array.
  const ConstantArrayType *Array = Ctx.getAsConstantArrayType(T);
  int64_t Capacity = Array ? Array->getSize().getZExtValue() : 0;
  Result = Make.decay(Result);
  if (!Result || !pointsToCharacters(Result->getType()))
    return nullptr;
  return callValueHook(
      hooks::value_cstr, Role,
      {Make.cast(Result, Text),
       Limit ? Make.cast(Limit, Ctx.LongLongTy)
             : Make.integer(Capacity > 1 ? Capacity : -1, Ctx.LongLongTy)});
}

Stmt *ValueBuilder::reportPart(tasktrail_role Role, const Value &V,
                               const Value *Size) {
  constexpr llvm::StringLiteral Wanted =
      "a C string, a string with data() and size(), an integer or an enum";
  Stmt *IfNull =
      report(Role, Make.integer(0, Make.Ctx.getPointerType(Make.Ctx.CharTy)));
  auto Limited = [&](Expr *Limit) {
    return withValue(
        V, Wanted, [&](Expr *Result) { return report(Role, Result, Limit); },
        IfNull);
  };
  if (!Size)
    return Limited(nullptr);
  return withValue(*Size, "an integer", [&](Expr *Limit) {
    return Limit->getType()->isIntegerType() ? Limited(Limit) : nullptr;
  });
}

Stmt *ValueBuilder::reportAliases(const Value &V) {
  return withValue(V, "a list of strings", [&](Expr *Result) {
    return Make.statement(Make.callPrelude(
        "__aliases",
        {Make.integer(tasktrail_role_alias, Make.Ctx.UnsignedIntTy), Result}));
  });
}

Stmt *ValueBuilder::reportInstance(const Value &V) {
  auto Identify = [&](Expr *Result) -> Stmt * {
    QualType T = Result->getType();
    if ((T->isPointerType() || T->isRecordType()) && !isString(T, Make.Ctx))
      Result = Make.cast(pointerTo(Make, Result), Make.Ctx.UnsignedLongLongTy);
    return Result ? report(tasktrail_role_instance, Result) : nullptr;
  };
  return withValue(V, "an object, a pointer, a string or an integer", Identify);
}

Stmt *ValueBuilder::withAddress(const Value &V, Use Then) {
  return withValue(V, "an object or a pointer to one", [&](Expr *Result) {
    Expr *Pointer = pointerTo(Make, Result);
    return Pointer ? Then(Pointer) : nullptr;
  });
}

} // namespace tasktrail::plugin

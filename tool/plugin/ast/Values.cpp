#include "plugin/ast/Values.h"
#include "plugin/Plan.h"

using namespace clang;
using tasktrail::rules::Value;

namespace tasktrail::plugin {

Expr *pointerTo(Synthesizer &Make, Expr *Result) {
  QualType T = Result->getType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  DeclarationName Arrow =
      Make.Ctx.DeclarationNames.getCXXOperatorName(OO_Arrow);
  bool IsObject =
      T->isRecordType() && (!Class || rules::findMembers(Class, Arrow).empty());
  return IsObject ? Make.addressOf(Result) : Make.rawPointer(Result);
}

std::string templateArgumentText(const TemplateArgument &Argument,
                                 const ASTContext &Ctx) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Argument.print(Ctx.getPrintingPolicy(), Out, /*IncludeType=*/false);
  return Text;
}

std::map<uint64_t, StringRef> enumeratorsOf(QualType T) {
  std::map<uint64_t, StringRef> Names;
  if (const auto *Enum = dyn_cast_or_null<EnumDecl>(T->getAsTagDecl()))
    for (const EnumConstantDecl *Each : Enum->enumerators())
      Names.emplace(Each->getInitVal().extOrTrunc(64).getZExtValue(),
                    Each->getName());
  return Names;
}

std::nullptr_t ValueBuilder::fail(const Value &V, const Twine &Why,
                                  bool IsAbsent) {
  if (!Problem.Of)
    Problem = {&V, Why.str(), IsAbsent};
  return nullptr;
}

/// Whether using \p D would instantiate a variable and its initializer.
static bool wouldInitialize(const ValueDecl *D) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  return Variable && !Variable->isUsed() && !Variable->isConstexpr() &&
         Variable->getTemplateSpecializationKind() ==
             TSK_ImplicitInstantiation &&
         !Variable->isUsableInConstantExpressions(D->getASTContext());
}

static std::string addsInitializer(const Value &V) {
  return "reading '" + V.Text + "' would add its initializer to the program";
}

Expr *ValueBuilder::staticMember(const Value &V,
                                 const TemplateArgument &Argument) {
  ValueDecl *Member = Argument.getKind() == TemplateArgument::Type
                          ? Make.staticMember(Argument.getAsType(), V.Name)
                          : nullptr;
  if (!Member)
    return fail(V, "'" + templateArgumentText(Argument, Make.Ctx) +
                       "' has no static member '" + V.Name + "'");
  if (wouldInitialize(Member))
    return fail(V, addsInitializer(V));
  return Make.refer(Member);
}

Stmt *ValueBuilder::withGlobal(const Value &V, Use Then, Stmt *IfNull) {
  ASTContext &Ctx = Make.Ctx;
  ValueDecl *Found = rules::findGlobal(Ctx, V.Name);
  if (!Found || wouldInitialize(Found)) {
    fail(V, Found ? addsInitializer(V) : noSuchGlobal(V, Ctx));
    Problem.IsUndeclared |= Problem.Of == &V;
    return nullptr;
  }
  // A constant need not have an address.
  const auto *Variable = dyn_cast<VarDecl>(Found);
  if (isa<EnumConstantDecl>(Found) ||
      (Variable && Variable->isUsableInConstantExpressions(Ctx)))
    return steps(V, 0, Make.refer(Found), Then, IfNull);

  QualType Address = Ctx.getPointerType(Ctx.VoidTy.withConst());
  Expr *Linked = Make.callExternal(
      ProbeGlobalName, Address,
      {Make.cast(Make.addressOf(Make.refer(Found)), Address)});
  Synthesizer::Statements Body;
  VarDecl *Pointer = Make.bind(
      Make.cast(Linked,
                Ctx.getPointerType(Found->getType().getNonReferenceType())),
      Body);
  Expr *Global = Make.unary(UO_Deref, Make.refer(Pointer));
  if (!Global)
    return fail(V, "'" + V.Name + "' has no address");
  Body.push_back(Make.branch(Make.refer(Pointer),
                             steps(V, 0, Global, Then, IfNull), IfNull));
  return Make.block(Body);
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
    if (auto Argument = Matched.templateArgument(Callee, V))
      return V.Name.empty()
                 ? Make.string(templateArgumentText(*Argument, Make.Ctx))
                 : staticMember(V, *Argument);
    return fail(V,
                (V.OfClass ? "the class of " : "") + quoted(Callee) +
                    " has no template argument " + Twine(V.Index),
                /*IsAbsent=*/true);
  case Value::Root::Position:
  case Value::Root::Parameter:
    if (std::optional<unsigned> Index = Matched.parameter(Callee, V))
      return Make.refer(Parameters[*Index]);
    return fail(V, missingParameter(Callee, V).Why, /*IsAbsent=*/true);
  case Value::Root::Element:
    return Make.refer(Element);
  case Value::Root::Global:
    break;
  }
  llvm_unreachable("a global is no plain expression");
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

  if (V.From == Value::Root::Global && Owner->isRecordType() &&
      !Make.isComplete(Owner)) {
    fail(V, "this file does not define " + quoted(Owner, Make.Ctx));
    Problem.IsUndeclared |= Problem.Of == &V;
    return nullptr;
  }

  Synthesizer::Statements Inner;
  Expr *Result =
      Step.Member.empty() ? SoFar : Make.member(SoFar, Step.Member, Pointer);
  // An arrow with no member stands for a unary `*`.
  if (Step.Member.empty() && Step.IsArrow && !Step.IsCall)
    Result = Make.unary(UO_Deref, Result);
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
  auto Checked = [&](Expr *Result) -> Stmt * {
    if (Stmt *Used = Then(Result))
      return Used;
    return fail(V, "'" + V.Text + "' of " + quoted(Callee) + " has type " +
                       quoted(Result->getType(), Make.Ctx) + ", which is not " +
                       Wanted);
  };
  if (V.From == Value::Root::Global)
    return withGlobal(V, Checked, IfNull);
  Expr *Root = root(V);
  return Root ? steps(V, 0, Root, Checked, IfNull) : nullptr;
}

Stmt *ValueBuilder::branchOnTruth(Expr *Result, Stmt *Then) {
  ASTContext &Ctx = Make.Ctx;
  QualType T = Result->getType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  auto Ask = [&](StringRef Method) {
    return Make.call(Make.member(Result, Method, /*IsArrow=*/false));
  };
  if (T->isRecordType() && Make.isComplete(T)) {
    if (rules::hasMember(Class, "empty"))
      return Make.branch(Make.unary(UO_LNot, Ask("empty")), Then);
    return Make.branch(rules::hasMember(Class, "size") ? Ask("size") : Result,
                       Then);
  }
  if (T->isEnumeralType())
    return Make.branch(Make.cast(Result, Ctx.UnsignedLongLongTy), Then);

  // Bytes, which are signed or unsigned characters, may well start with a zero.
  Synthesizer::Statements Body;
  VarDecl *Tested = Make.bind(Make.decay(Result), Body);
  if (Tested && Tested->getType()->isPointerType() &&
      Ctx.hasSameUnqualifiedType(Tested->getType()->getPointeeType(),
                                 Ctx.CharTy))
    Then = Make.branch(Make.unary(UO_Deref, Make.refer(Tested)), Then);
  Body.push_back(Make.branch(Make.refer(Tested), Then));
  return Make.block(Body);
}

Stmt *ValueBuilder::ifTrue(const Value &V, Stmt *Then) {
  if (V.From == Value::Root::TemplateArgument && V.Name.empty())
    if (auto Argument = Matched.templateArgument(Callee, V);
        Argument && Argument->getKind() == TemplateArgument::Integral)
      return Argument->getAsIntegral().isZero() ? Make.block({}) : Then;
  return withValue(V, "a number, a pointer, a string or a container",
                   [&](Expr *Result) { return branchOnTruth(Result, Then); });
}

Stmt *ValueBuilder::withAddress(const Value &V, Use Then) {
  return withValue(V, "an object or a pointer to one", [&](Expr *Result) {
    Expr *Pointer = pointerTo(Make, Result);
    return Pointer ? Then(Pointer) : nullptr;
  });
}

} // namespace tasktrail::plugin

#include "plugin/ast/Values.h"
#include "plugin/Plan.h"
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

static bool isString(QualType T) {
  return pointsToCharacters(T) ||
         (rules::hasMember(T->getAsCXXRecordDecl(), "data") &&
          rules::hasMember(T->getAsCXXRecordDecl(), "size"));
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

static std::string noSuchGlobal(const Value &V, ASTContext &Ctx) {
  return "this file declares no global '" + V.Name + "'" +
         didYouMean(V.Name, rules::globalsBeside(Ctx, V.Name), "$::");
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

std::string noSuchMember(QualType Owner, const Value::Step &Step,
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

  if (V.From == Value::Root::Global && Owner->isRecordType() &&
      !Make.isComplete(Owner)) {
    fail(V, "this file does not define " + quoted(Owner, Make.Ctx));
    Problem.IsUndeclared |= Problem.Of == &V;
    return nullptr;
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

Stmt *ValueBuilder::callValueHook(const EntryPoint &Called, tasktrail_role Role,
                                  ArrayRef<Expr *> Rest) {
  SmallVector<Expr *, 3> Arguments = {
      Make.integer(Role, Make.Ctx.UnsignedIntTy)};
  llvm::append_range(Arguments, Rest);
  return Make.statement(Make.callHook(Called, Arguments));
}

Stmt *ValueBuilder::reportInteger(tasktrail_role Role, Expr *Result) {
  ASTContext &Ctx = Make.Ctx;
  bool IsSigned = Result->getType()->isSignedIntegerOrEnumerationType();
  return callValueHook(
      IsSigned ? hooks::value_int : hooks::value_uint, Role,
      {Make.cast(Result, IsSigned ? Ctx.LongLongTy : Ctx.UnsignedLongLongTy)});
}

/// A value that has no name, such as a set of flags, is a number.
Stmt *ValueBuilder::reportEnumerator(tasktrail_role Role, Expr *Result) {
  QualType Text = Make.Ctx.getPointerType(Make.Ctx.CharTy.withConst());
  Synthesizer::Statements Body;
  VarDecl *Number = Make.bind(Result, Body);
  VarDecl *Name = Make.bind(Make.integer(0, Text), Body);
  if (!Number || !Name)
    return nullptr;
  std::vector<std::pair<uint64_t, Stmt *>> Cases;
  for (auto [Bits, Spelled] : enumeratorsOf(Result->getType()))
    Cases.emplace_back(Bits, Make.statement(Make.assign(Make.refer(Name),
                                                        Make.string(Spelled))));
  Body.push_back(Make.select(Make.refer(Number), Cases));
  Body.push_back(Make.branch(Make.refer(Name), report(Role, Make.refer(Name)),
                             reportInteger(Role, Make.refer(Number))));
  return Make.block(Body);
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
  // What only identifies is a number, as the other side may have an integer.
  if (T->isEnumeralType() &&
      (Role == tasktrail_role_part || Role == tasktrail_role_group))
    return reportEnumerator(Role, Result);
  if (T->isIntegralOrEnumerationType())
    return reportInteger(Role, Result);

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

Stmt *ValueBuilder::endEntry() {
  return callValueHook(hooks::value_text, tasktrail_role_entry,
                       {Make.integer(0, Make.Ctx.VoidPtrTy),
                        Make.integer(0, Make.Ctx.getSizeType())});
}

/// The body of a loop, for the element at \p Position.
Stmt *ValueBuilder::reportEntry(VarDecl *Position, Expr *EndsAtNull,
                                ArrayRef<Value> Parts) {
  Synthesizer::Statements Body;
  Element = Make.bind(Make.unary(UO_Deref, Make.refer(Position)), Body);
  if (!Element)
    return nullptr;
  if (EndsAtNull) {
    const Value *Key = llvm::find_if(
        Parts, [](const Value &V) { return V.From == Value::Root::Element; });
    VarDecl *IsEnd = Make.bind(Make.cast(EndsAtNull, Make.Ctx.IntTy), Body);
    Body.push_back(
        ifTrue(*Key, Make.statement(Make.assign(
                         Make.refer(IsEnd), Make.integer(0, Make.Ctx.IntTy)))));
    Body.push_back(Make.branch(Make.refer(IsEnd), Make.leaveLoop()));
  }
  for (const Value &Part : Parts)
    Body.push_back(
        Make.swallowExceptions(reportPart(tasktrail_role_part, Part, nullptr)));
  Body.push_back(endEntry());
  return Make.block(Body);
}

Stmt *ValueBuilder::reportRange(Expr *Range, ArrayRef<Value> Parts) {
  Synthesizer::Statements Body;
  VarDecl *Whole = Make.bind(Range, Body);
  auto Bound = [&](StringRef Method) {
    return Make.bind(
        Make.call(Make.member(Make.refer(Whole), Method, /*IsArrow=*/false)),
        Body);
  };
  VarDecl *Next = Bound("begin"), *End = Bound("end");
  Body.push_back(
      Make.loop(Make.binary(BO_NE, Make.refer(Next), Make.refer(End)),
                Make.unary(UO_PreInc, Make.refer(Next)),
                reportEntry(Next, nullptr, Parts)));
  return Make.block(Body);
}

/// With a negative \p Count, the array ends at a null key.
Stmt *ValueBuilder::reportArray(Expr *Array, Expr *Count,
                                ArrayRef<Value> Parts) {
  QualType Wide = Make.Ctx.LongLongTy;
  Synthesizer::Statements Body;
  VarDecl *Next = Make.bind(Make.decay(Array), Body);
  VarDecl *Left = Make.bind(Make.cast(Count, Wide), Body);
  if (!Next || !Next->getType()->isPointerType() ||
      pointsToCharacters(Next->getType()))
    return nullptr;
  Stmt *Loop = Make.loop(
      Make.unary(UO_PostDec, Make.refer(Left)),
      Make.unary(UO_PreInc, Make.refer(Next)),
      reportEntry(Next,
                  Make.binary(BO_LT, Make.refer(Left), Make.integer(-1, Wide)),
                  Parts));
  Body.push_back(Make.branch(Make.refer(Next), Loop));
  return Make.block(Body);
}

Stmt *ValueBuilder::reportEntries(const Value &Entries, const Value *Count,
                                  ArrayRef<Value> Parts) {
  ASTContext &Ctx = Make.Ctx;
  auto IsRange = [&](QualType T) {
    return T->isRecordType() && Make.isComplete(T) &&
           rules::hasMember(T->getAsCXXRecordDecl(), "begin") &&
           rules::hasMember(T->getAsCXXRecordDecl(), "end") && !Count;
  };
  auto Report = [&](Expr *All) -> Stmt * {
    QualType T = All->getType();
    if (IsRange(T))
      return reportRange(All, Parts);
    if (Entries.From == Value::Root::This && T->isPointerType() &&
        IsRange(T->getPointeeType()))
      return reportRange(Make.unary(UO_Deref, All), Parts);
    if (Count)
      return withValue(*Count, "an integer", [&](Expr *Length) {
        return Length->getType()->isIntegerType()
                   ? reportArray(All, Length, Parts)
                   : nullptr;
      });
    const ConstantArrayType *Array = Ctx.getAsConstantArrayType(T);
    return reportArray(
        All,
        Make.integer(Array ? Array->getSize().getSExtValue() : -1,
                     Ctx.LongLongTy),
        Parts);
  };
  return Make.block(
      {endEntry(),
       withValue(Entries, "an array, a pointer into one or a range", Report)});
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
    if ((T->isPointerType() || T->isRecordType()) && !isString(T))
      Result = Make.cast(pointerTo(Make, Result), Make.Ctx.UnsignedLongLongTy);
    return Result ? report(tasktrail_role_instance, Result) : nullptr;
  };
  return withValue(V, "an object, a pointer, a string or an integer", Identify);
}

Stmt *ValueBuilder::branchOnTruth(Expr *Result, Stmt *Then) {
  ASTContext &Ctx = Make.Ctx;
  QualType T = Result->getType();
  auto Ask = [&](StringRef Method) {
    return Make.call(Make.member(Result, Method, /*IsArrow=*/false));
  };
  if (T->isRecordType() && Make.isComplete(T)) {
    if (rules::hasMember(T->getAsCXXRecordDecl(), "empty"))
      return Make.branch(Make.unary(UO_LNot, Ask("empty")), Then);
    return Make.branch(rules::hasMember(T->getAsCXXRecordDecl(), "size")
                           ? Ask("size")
                           : Result,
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

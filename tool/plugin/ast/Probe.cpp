#include "plugin/ast/Probe.h"
#include "plugin/Compat.h"
#include "plugin/Plan.h"
#include "plugin/ast/MapProbes.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace tasktrail::plugin {

/// A function whose address is only taken may still have incomplete types.
static bool canBeLowered(const FunctionDecl *F) {
  QualType Result = F->getReturnType();
  if (!F->getType()->getAs<FunctionProtoType>() || Result->isUndeducedType() ||
      (!Result->isVoidType() && Result->isIncompleteType()))
    return false;
  return llvm::none_of(F->parameters(), [](const ParmVarDecl *P) {
    return P->getType()->isIncompleteType() ||
           P->getType()->isVariablyModifiedType();
  });
}

/// Whether reading \p Text runs none of the user's code, and gives characters
/// that outlive the probe.
static bool isPlainString(const Expr *Text) {
  const CXXRecordDecl *Class = Text->getType()->getAsCXXRecordDecl();
  if (!Class || !Class->isInStdNamespace() || !Class->getIdentifier() ||
      (Class->getName() != "basic_string" &&
       Class->getName() != "basic_string_view"))
    return false;
  for (const auto *Field = dyn_cast<MemberExpr>(Text->IgnoreImplicit());
       Field && !Field->isArrow(); Field = dyn_cast<MemberExpr>(Text))
    Text = Field->getBase()->IgnoreImplicit();
  const auto *Root = dyn_cast<DeclRefExpr>(Text->IgnoreImplicit());
  return Root && isa<ParmVarDecl>(Root->getDecl());
}

namespace {

class ProbeBuilder {
public:
  ProbeBuilder(Synthesizer &Make, rules::Matcher &Rules,
               const FunctionDecl *Callee, const rules::Match &Matched,
               const ProbeTask &Task, Misfit &Problem)
      : Make(Make), Ctx(Make.Ctx), Rules(Rules), Callee(Callee),
        Matched(Matched), Task(Task), Problem(Problem),
        Address(Ctx.getPointerType(Ctx.VoidTy.withConst())) {}

  FunctionDecl *declare(StringRef Name, bool WithVTT);
  Stmt *buildBody();

private:
  Stmt *reportValues(ValueBuilder &Builder);
  Stmt *reportMapCall(ValueBuilder &Builder);
  Stmt *readName(ValueBuilder &Builder);
  Stmt *testConditions(ValueBuilder &Builder);
  SmallVector<Expr *, 8> allArguments();
  Stmt *callValueAdapter();
  Stmt *callAdapter();
  Stmt *markOperand(unsigned Index);
  Stmt *attachTask();
  Expr *callForHolder(StringRef Name, ArrayRef<Expr *> Arguments);
  Stmt *findObject(ValueBuilder &Builder);

  Synthesizer &Make;
  ASTContext &Ctx;
  rules::Matcher &Rules;
  const FunctionDecl *Callee;
  const rules::Match &Matched;
  const ProbeTask &Task;
  Misfit &Problem;
  QualType Address;

  ParmVarDecl *Self = nullptr, *Site = nullptr, *Storage = nullptr,
              *IsNewlyFilled = nullptr;
  SmallVector<ParmVarDecl *, 8> Mirrors;
  VarDecl *Values = nullptr, *Object = nullptr;
  /// With HasName, these stand in for Values.
  VarDecl *Name = nullptr, *Size = nullptr;
  bool HasName = false;
};

} // namespace

/// Spells out the callee's hidden parameters, in the Itanium ABI's order.
FunctionDecl *ProbeBuilder::declare(StringRef Name, bool WithVTT) {
  SmallVector<QualType, 8> Types;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  bool HasThis = Method && Method->isImplicitObjectMemberFunction();
  if (HasThis)
    Types.push_back(Method->getThisType());
  if (WithVTT)
    Types.push_back(Ctx.VoidPtrTy);
  SmallVector<unsigned, 8> Positions;
  for (const ParmVarDecl *Parameter : Callee->parameters()) {
    Positions.push_back(Types.size());
    Types.push_back(Parameter->getType().getUnqualifiedType());
    if (Parameter->hasAttr<PassObjectSizeAttr>())
      Types.push_back(Ctx.getSizeType());
  }
  Types.append(ProbeExtraParameters, Ctx.VoidPtrTy);

  auto Info = Callee->getType()->castAs<FunctionType>()->getExtInfo();
  FunctionDecl *Probe = Make.declare(Name, Callee->getReturnType(), Types,
                                     Info.withNoReturn(false));
  Probe->addAttr(NoDebugAttr::CreateImplicit(Ctx));
  Probe->addAttr(NoProfileFunctionAttr::CreateImplicit(Ctx));
  Probe->addAttr(NoInstrumentFunctionAttr::CreateImplicit(Ctx));
  StringRef Checks = "undefined";
  Probe->addAttr(NoSanitizeAttr::CreateImplicit(Ctx, &Checks, 1));

  Self = HasThis ? Probe->getParamDecl(0) : nullptr;
  for (unsigned Position : Positions)
    Mirrors.push_back(Probe->getParamDecl(Position));
  Site = Probe->getParamDecl(Types.size() - 3);
  Storage = Probe->getParamDecl(Types.size() - 2);
  IsNewlyFilled = Probe->getParamDecl(Types.size() - 1);
  return Probe;
}

Stmt *ProbeBuilder::reportValues(ValueBuilder &Builder) {
  ReportBuilder Reports(Make, Builder);
  Synthesizer::Statements Each;
  // Apart, so that an exception in one value does not take the others with it.
  auto Add = [&](Stmt *Report) {
    Each.push_back(Make.swallowExceptions(Report));
  };
  if (Task.Entries)
    Add(Reports.reportEntries(*Task.Entries, Task.Count, Task.Parts));
  else
    for (const rules::Value &Part : Task.Parts)
      Add(Reports.reportPart(tasktrail_role_part, Part, Task.PartSize));
  for (const rules::Value &Part : Task.Group)
    Add(Reports.reportPart(tasktrail_role_group, Part, nullptr));
  if (Task.TraceParent)
    Add(Reports.reportPart(tasktrail_role_trace_parent, *Task.TraceParent,
                           nullptr));
  for (const rules::Value &Part : Task.Link)
    Add(Reports.reportPart(tasktrail_role_link, Part, nullptr));
  for (const rules::Value &Part : Task.PartOf)
    Add(Reports.reportPart(tasktrail_role_part_of, Part, nullptr));
  if (Task.Aliases)
    Add(Reports.reportAliases(*Task.Aliases));
  if (Task.Instance)
    Add(Reports.reportInstance(*Task.Instance));
  Expr *Begin = Make.callHook(hooks::values_begin, {});
  return Make.branch(Make.assign(Make.refer(Values), Begin), Make.block(Each));
}

/// If the key is in the result, the probe is called again after the call, with
/// the result's address as its storage.
Stmt *ProbeBuilder::reportMapCall(ValueBuilder &Builder) {
  const rules::Rule &R = *Task.OnMap;
  MapProbeBuilder Map(Make, Builder, R, Self, Site);
  if (R.Empties != rules::InnerMaps::None) {
    Stmt *Remove = Make.swallowExceptions(Map.removeInnerKeys());
    if (!Remove)
      Problem = {nullptr, InnerKeysStay.str()};
    return Remove;
  }
  // Only a remove that may leave some of its key's entries has a subject.
  if (R.Subject)
    return Make.swallowExceptions(Map.ifLastEntry(reportValues(Builder)));
  Stmt *Before = R.ResetsIfEmpty ? Make.swallowExceptions(Map.resetIfEmpty())
                                 : Make.block({});
  if (!R.KeyInResult)
    return Make.block({Before, reportValues(Builder)});
  Expr *Result = Make.unary(
      UO_Deref, Make.cast(Make.refer(Storage),
                          Ctx.getPointerType(Callee->getReturnType())));
  Stmt *After = Map.withResult(Result, [&] { return reportValues(Builder); });
  return Before ? Make.branch(Make.refer(Storage),
                              Make.swallowExceptions(After), Before)
                : nullptr;
}

/// Returns null, and is no misfit, if the values are more than a plain string.
Stmt *ProbeBuilder::readName(ValueBuilder &Builder) {
  bool IsWrapped = llvm::is_contained(
      {Handover::Arm, Handover::Rewrap, Handover::Lend}, Task.How);
  if (!(Task.MayReturnName || (IsWrapped && Task.Adapter.empty())) ||
      Task.Parts.size() != 1 || Task.hasValuesBesideParts() || Task.PartSize ||
      Task.TraceParent || Task.Object)
    return nullptr;
  llvm::SaveAndRestore Unchanged(Problem);
  Stmt *Read = Builder.withValue(Task.Parts[0], "", [&](Expr *Text) -> Stmt * {
    if (!isPlainString(Text))
      return nullptr;
    Expr *Data = Make.call(Make.member(Text, "data", /*IsArrow=*/false));
    Expr *Count = Make.call(Make.member(Text, "size", /*IsArrow=*/false));
    if (!Data || !Data->getType()->getPointeeType()->isCharType())
      return nullptr;
    return Make.block({Make.statement(Make.assign(Make.refer(Name),
                                                  Make.cast(Data, Address))),
                       Make.statement(Make.assign(Make.refer(Size), Count))});
  });
  HasName = Read;
  return Read;
}

/// A value is read only if those before it have not settled the matter.
Stmt *ProbeBuilder::testConditions(ValueBuilder &Builder) {
  auto Set = [&](VarDecl *Flag, bool To) {
    return Make.statement(
        Make.assign(Make.refer(Flag), Make.integer(To, Ctx.UnsignedIntTy)));
  };
  Synthesizer::Statements Body = {Set(Values, true)};
  for (const Condition &Each : Task.Conditions) {
    Synthesizer::Statements Tests;
    VarDecl *Holds = Make.bind(Make.integer(1, Ctx.UnsignedIntTy), Tests);
    auto Test = [&](const rules::Value &V, bool IsWanted) {
      Stmt *Read =
          Make.swallowExceptions(Builder.ifTrue(V, Set(Holds, IsWanted)));
      Tests.push_back(Make.branch(Make.refer(Holds),
                                  Make.block({Set(Holds, !IsWanted), Read})));
    };
    for (const rules::Value &V : Each.When)
      Test(V, true);
    for (const rules::Value &V : Each.Unless)
      Test(V, false);
    Tests.push_back(Make.branch(Make.refer(Holds), Set(Values, Each.MustHold),
                                Set(Values, !Each.MustHold)));
    Body.push_back(Make.branch(Make.refer(Values), Make.block(Tests)));
  }
  return Make.block(Body);
}

SmallVector<Expr *, 8> ProbeBuilder::allArguments() {
  SmallVector<Expr *, 8> Arguments;
  if (Self)
    Arguments.push_back(Make.refer(Self));
  for (ParmVarDecl *Mirror : Mirrors)
    Arguments.push_back(Make.refer(Mirror));
  return Arguments;
}

Stmt *ProbeBuilder::callValueAdapter() {
  return Make.swallowExceptions(Make.statement(
      Make.assign(Make.refer(Values),
                  Make.callPrelude(Task.ValueAdapter, allArguments()))));
}

Stmt *ProbeBuilder::callAdapter() {
  SmallVector<Expr *, 8> Arguments = {Make.refer(Site)};
  if (Task.How == Handover::Adapt)
    llvm::append_range(Arguments, allArguments());
  else
    Arguments.push_back(Make.refer(Self));
  return Make.statement(Make.callPrelude(Task.Adapter, Arguments));
}

Stmt *ProbeBuilder::markOperand(unsigned Index) {
  Expr *Operand = Make.refer(Mirrors[Index]);
  if (!Mirrors[Index]->getType()->isScalarType() || Task.How == Handover::Adapt)
    Operand = Make.addressOf(Operand);
  return Make.statement(Make.callExternal(ProbeOperandName, Ctx.VoidTy,
                                          {Make.cast(Operand, Address)}));
}

Stmt *ProbeBuilder::attachTask() {
  if (Task.How == Handover::Carry)
    return Make.branch(
        Make.refer(Object),
        Make.statement(Make.callHook(
            hooks::spawn_object,
            {Make.refer(Site), Make.refer(Values), Make.refer(Object)})));
  ParmVarDecl *Callable = Mirrors[Task.Operands.front()];
  Expr *Stage = HasName ? Make.callPrelude("__name_of",
                                           {Make.refer(Name), Make.refer(Size)})
                        : Make.refer(Values);
  SmallVector<Expr *, 4> Arguments = {Make.refer(Callable), Make.refer(Site),
                                      Stage};
  if (Task.How == Handover::Arm)
    return Make.statement(Make.callPrelude("__arm", Arguments));

  Arguments.push_back(Make.refer(IsNewlyFilled));
  if (Task.How == Handover::Rewrap)
    return Make.statement(callForHolder("__rewrap", Arguments));
  Arguments.push_back(Make.refer(Storage));
  return Make.statement(
      Make.assign(Make.refer(Object), callForHolder("__lend", Arguments)));
}

/// The first of \p Arguments is the holder.
Expr *ProbeBuilder::callForHolder(StringRef Name, ArrayRef<Expr *> Arguments) {
  QualType Wrapper =
      holderWrapperType(Make, Arguments[0]->getType().getUnqualifiedType());
  QualType Finder = finderType(Make, Task.Words);
  if (Wrapper.isNull() || Finder.isNull())
    return nullptr;
  return Make.callPrelude(Name, Arguments, {Wrapper, Finder});
}

/// The spawn and the run must agree on the address, so both take that of the
/// base class that declares the `runs-in` method.
Stmt *ProbeBuilder::findObject(ValueBuilder &Builder) {
  return Builder.withAddress(*Task.Object, [&](Expr *Pointer) {
    const CXXRecordDecl *Class = Pointer->getType()->getPointeeCXXRecordDecl();
    if (const CXXRecordDecl *Runner = Rules.findRunner(Class, Matched.rule()))
      Pointer =
          Make.cast(Pointer, Ctx.getPointerType(typeOfClass(Ctx, Runner)));
    return Make.statement(
        Make.assign(Make.refer(Object), Make.cast(Pointer, Address)));
  });
}

Stmt *ProbeBuilder::buildBody() {
  Synthesizer::Statements Body, Work;
  Values = Make.bind(Make.integer(0, Ctx.UnsignedIntTy), Body);
  Object = Make.bind(Make.integer(0, Address), Body);
  Name = Make.bind(Make.integer(0, Address), Body);
  Size = Make.bind(Make.integer(0, Ctx.getSizeType()), Body);
  for (unsigned Index : Task.Operands)
    Body.push_back(markOperand(Index));

  ValueBuilder Builder(Make, Callee, Matched, Self, Mirrors, Problem);
  if (!Task.Conditions.empty())
    Work.push_back(testConditions(Builder));
  else if (!Task.ValueAdapter.empty())
    Work.push_back(callValueAdapter());
  else if (Task.OnMap)
    Work.push_back(reportMapCall(Builder));
  else if (Stmt *Read = readName(Builder))
    Work.push_back(Read);
  else if (Task.hasValues())
    Work.push_back(reportValues(Builder));
  if (Task.Object)
    Work.push_back(Make.swallowExceptions(findObject(Builder)));
  if (!Task.Adapter.empty())
    Work.push_back(Make.swallowExceptions(callAdapter()));
  else if (Task.How != Handover::None)
    Work.push_back(Make.swallowExceptions(attachTask()));

  if (Task.How == Handover::Rewrap || Task.How == Handover::Lend)
    Body.push_back(
        Make.branch(callForHolder("__takes_task",
                                  Make.refer(Mirrors[Task.Operands.front()])),
                    Make.block(Work)));
  else
    Body.push_back(Make.block(Work));
  Body.push_back(
      Make.statement(Make.callExternal(ProbeEndName, Ctx.VoidTy,
                                       {Make.refer(Values), Make.refer(Object),
                                        Make.refer(Name), Make.refer(Size)})));
  return Make.block(Body);
}

FunctionDecl *buildProbe(Synthesizer &Make, rules::Matcher &Rules,
                         const FunctionDecl *Callee,
                         const rules::Match &Matched, const ProbeTask &Task,
                         StringRef Name, bool WithVTT, Misfit &Problem) {
  Problem = {};
  if (!canBeLowered(Callee)) {
    Problem.Why = "the callee has a type that is incomplete or variable";
    return nullptr;
  }
  ProbeBuilder Builder(Make, Rules, Callee, Matched, Task, Problem);
  FunctionDecl *Probe = nullptr;
  Stmt *Body = nullptr;
  SourceLocation Where = Make.nowhere();
  if (Make.attempt(Make.Ctx.getTranslationUnitDecl(), Where,
                   [&] { return (Probe = Builder.declare(Name, WithVTT)); }) &&
      Make.attempt(Probe, Where,
                   [&] { return (Body = Builder.buildBody()); })) {
    Probe->setBody(Body);
    return Probe;
  }
  if (Problem.Why.empty())
    Problem.Why = Task.How == Handover::None || Task.How == Handover::Adapt
                      ? "the rule's values cannot be read from this callee"
                      : "the parameter's type cannot hold a wrapped callable";
  return nullptr;
}

} // namespace tasktrail::plugin

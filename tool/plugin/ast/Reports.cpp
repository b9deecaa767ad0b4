#include "plugin/ast/Reports.h"

using namespace clang;
using tasktrail::rules::Value;

namespace tasktrail::plugin {

static bool pointsToCharacters(QualType T) {
  return T->isPointerType() && (T->getPointeeType()->isCharType() ||
                                T->getPointeeType()->isChar8Type());
}

static bool isString(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return pointsToCharacters(T) ||
         (rules::hasMember(Class, "data") && rules::hasMember(Class, "size"));
}

Stmt *ReportBuilder::callValueHook(const EntryPoint &Called,
                                   tasktrail_role Role, ArrayRef<Expr *> Rest) {
  SmallVector<Expr *, 3> Arguments = {
      Make.integer(Role, Make.Ctx.UnsignedIntTy)};
  llvm::append_range(Arguments, Rest);
  return Make.statement(Make.callHook(Called, Arguments));
}

Stmt *ReportBuilder::reportInteger(tasktrail_role Role, Expr *Result) {
  ASTContext &Ctx = Make.Ctx;
  bool IsSigned = Result->getType()->isSignedIntegerOrEnumerationType();
  return callValueHook(
      IsSigned ? hooks::value_int : hooks::value_uint, Role,
      {Make.cast(Result, IsSigned ? Ctx.LongLongTy : Ctx.UnsignedLongLongTy)});
}

/// A value that has no name, such as a set of flags, is a number.
Stmt *ReportBuilder::reportEnumerator(tasktrail_role Role, Expr *Result) {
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

Stmt *ReportBuilder::report(tasktrail_role Role, Expr *Result, Expr *Limit) {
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

Stmt *ReportBuilder::reportPart(tasktrail_role Role, const Value &V,
                                const Value *Size) {
  constexpr llvm::StringLiteral Wanted =
      "a C string, a string with data() and size(), an integer or an enum";
  Stmt *IfNull =
      report(Role, Make.integer(0, Make.Ctx.getPointerType(Make.Ctx.CharTy)));
  auto Limited = [&](Expr *Limit) {
    return Values.withValue(
        V, Wanted, [&](Expr *Result) { return report(Role, Result, Limit); },
        IfNull);
  };
  if (!Size)
    return Limited(nullptr);
  return Values.withValue(*Size, "an integer", [&](Expr *Limit) {
    return Limit->getType()->isIntegerType() ? Limited(Limit) : nullptr;
  });
}

Stmt *ReportBuilder::endEntry() {
  return callValueHook(hooks::value_text, tasktrail_role_entry,
                       {Make.integer(0, Make.Ctx.VoidPtrTy),
                        Make.integer(0, Make.Ctx.getSizeType())});
}

/// The body of a loop, for the element at \p Position.
Stmt *ReportBuilder::reportEntry(VarDecl *Position, Expr *EndsAtNull,
                                 ArrayRef<Value> Parts) {
  Synthesizer::Statements Body;
  VarDecl *Element =
      Make.bind(Make.unary(UO_Deref, Make.refer(Position)), Body);
  if (!Element)
    return nullptr;
  Values.setElement(Element);
  if (EndsAtNull) {
    const Value *Key = llvm::find_if(
        Parts, [](const Value &V) { return V.From == Value::Root::Element; });
    VarDecl *IsEnd = Make.bind(Make.cast(EndsAtNull, Make.Ctx.IntTy), Body);
    Body.push_back(Values.ifTrue(
        *Key, Make.statement(Make.assign(Make.refer(IsEnd),
                                         Make.integer(0, Make.Ctx.IntTy)))));
    Body.push_back(Make.branch(Make.refer(IsEnd), Make.leaveLoop()));
  }
  for (const Value &Part : Parts)
    Body.push_back(
        Make.swallowExceptions(reportPart(tasktrail_role_part, Part, nullptr)));
  Body.push_back(endEntry());
  return Make.block(Body);
}

Stmt *ReportBuilder::reportRange(Expr *Range, ArrayRef<Value> Parts) {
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
Stmt *ReportBuilder::reportArray(Expr *Array, Expr *Count,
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

Stmt *ReportBuilder::reportEntries(const Value &Entries, const Value *Count,
                                   ArrayRef<Value> Parts) {
  ASTContext &Ctx = Make.Ctx;
  auto IsRange = [&](QualType T) {
    const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
    return T->isRecordType() && Make.isComplete(T) &&
           rules::hasMember(Class, "begin") && rules::hasMember(Class, "end") &&
           !Count;
  };
  auto Report = [&](Expr *All) -> Stmt * {
    QualType T = All->getType();
    if (IsRange(T))
      return reportRange(All, Parts);
    if (Entries.From == Value::Root::This && T->isPointerType() &&
        IsRange(T->getPointeeType()))
      return reportRange(Make.unary(UO_Deref, All), Parts);
    if (Count)
      return Values.withValue(*Count, "an integer", [&](Expr *Length) {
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
       Values.withValue(Entries, "an array, a pointer into one or a range",
                        Report)});
}

Stmt *ReportBuilder::reportAliases(const Value &V) {
  return Values.withValue(V, "a list of strings", [&](Expr *Result) {
    return Make.statement(Make.callPrelude(
        "__aliases",
        {Make.integer(tasktrail_role_alias, Make.Ctx.UnsignedIntTy), Result}));
  });
}

Stmt *ReportBuilder::reportInstance(const Value &V) {
  auto Identify = [&](Expr *Result) -> Stmt * {
    QualType T = Result->getType();
    if ((T->isPointerType() || T->isRecordType()) && !isString(T))
      Result = Make.cast(pointerTo(Make, Result), Make.Ctx.UnsignedLongLongTy);
    return Result ? report(tasktrail_role_instance, Result) : nullptr;
  };
  return Values.withValue(V, "an object, a pointer, a string or an integer",
                          Identify);
}

} // namespace tasktrail::plugin

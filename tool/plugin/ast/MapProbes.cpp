// A call has one hook, but may end any number of inner maps. So these
// statements call the hooks themselves, with the call's site.

#include "plugin/ast/MapProbes.h"
#include "plugin/Compat.h"
#include "plugin/ast/MapTypes.h"

using namespace clang;
using namespace tasktrail::rules;

namespace tasktrail::plugin {

/// What ValueBuilder::setElement was last given.
static Value element(const Rule &R) {
  return {Value::Root::Element, 0, "", {}, "", R.Where};
}

/// \p Map is a pointer or a reference.
Expr *MapProbeBuilder::ask(VarDecl *Map, StringRef Method,
                           ArrayRef<Expr *> Arguments) {
  return Make.call(
      Make.member(Make.refer(Map), Method, Map->getType()->isPointerType()),
      Arguments);
}

Stmt *MapProbeBuilder::unlessEnd(VarDecl *Position, Stmt *Then) {
  Synthesizer::Statements Body;
  VarDecl *End = Make.bind(ask(Self, "end"), Body);
  VarDecl *IsElement = Make.bind(
      Make.condition(Make.binary(BO_NE, Make.refer(Position), Make.refer(End))),
      Body);
  Body.push_back(Make.branch(Make.refer(IsElement), Then));
  return Make.block(Body);
}

Stmt *MapProbeBuilder::callHook(const EntryPoint &Called, Expr *Instance,
                                Stmt *Keys) {
  Synthesizer::Statements Body;
  VarDecl *Address = Make.bind(Instance, Body);
  VarDecl *Handle = Make.bind(Make.callHook(hooks::values_begin, {}), Body);
  if (!Address)
    return nullptr;
  Values.setElement(Address);
  Body.push_back(Make.branch(
      Make.refer(Handle),
      Make.block({Make.swallowExceptions(Keys),
                  Reports.reportInstance(element(R)),
                  Make.statement(Make.callHook(
                      Called, {Make.refer(Site), Make.refer(Handle)}))})));
  return Make.block(Body);
}

Stmt *MapProbeBuilder::resetIfEmpty() {
  return Make.branch(ask(Self, "empty"),
                     callHook(hooks::reset, Make.refer(Self), Make.block({})));
}

/// Removes the keys of the map that the iterator leads to, and of those in it.
Stmt *MapProbeBuilder::emptyAt(VarDecl *Position, int Depth) {
  Synthesizer::Statements Body;
  VarDecl *Pair = Make.bind(Make.unary(UO_Deref, Make.refer(Position)), Body);
  VarDecl *Inner = Make.bind(
      Make.member(Make.refer(Pair), "second", /*IsArrow=*/false), Body);
  // A type may be a map of itself.
  constexpr int MaxDepth = 4;
  if (!Inner || Depth == MaxDepth ||
      !Make.isComplete(Inner->getType().getNonReferenceType()))
    return nullptr;
  MapType Map(Inner->getType()->getPointeeCXXRecordDecl());
  if (!Map.Owner || !Map.iteratesKeys())
    return nullptr;
  if (Map.inner())
    Body.push_back(emptyEach(Inner, Depth + 1));
  Values.setElement(Inner);
  Stmt *Keys = Reports.reportEntries(element(R), nullptr, R.RemoveKey);
  Body.push_back(callHook(
      hooks::remove,
      Make.cast(Make.addressOf(Make.refer(Inner)),
                Make.Ctx.getPointerType(typeOfClass(Make.Ctx, Map.Owner))),
      Keys));
  return Make.block(Body);
}

Stmt *MapProbeBuilder::emptyEach(VarDecl *Outer, int Depth) {
  Synthesizer::Statements Body;
  VarDecl *Next = Make.bind(ask(Outer, "begin"), Body);
  VarDecl *End = Make.bind(ask(Outer, "end"), Body);
  Body.push_back(
      Make.loop(Make.binary(BO_NE, Make.refer(Next), Make.refer(End)),
                Make.unary(UO_PreInc, Make.refer(Next)), emptyAt(Next, Depth)));
  return Make.block(Body);
}

Stmt *MapProbeBuilder::removeInnerKeys() {
  if (R.Empties == InnerMaps::All)
    return emptyEach(Self);
  return Values.withValue(*R.Subject, "a key or an iterator", [&](Expr *Given) {
    Synthesizer::Statements Body;
    bool IsKey = R.Empties == InnerMaps::AtKey;
    VarDecl *Position =
        Make.bind(IsKey ? ask(Self, "find", Given) : Given, Body);
    Stmt *Remove = emptyAt(Position);
    Body.push_back(IsKey ? unlessEnd(Position, Remove) : Remove);
    return Make.block(Body);
  });
}

Stmt *MapProbeBuilder::ifLastEntry(Stmt *Then) {
  return Values.withValue(*R.Subject, "a key or an iterator", [&](Expr *Key) {
    if (isIterator(Key->getType())) {
      Key = Make.unary(UO_Deref, Key);
      if (MapType(Self->getType()->getPointeeCXXRecordDecl()).HasPairs)
        Key = Make.member(Key, "first", /*IsArrow=*/false);
    }
    // Unlike `count`, this does not visit each of a sorted map's entries.
    Synthesizer::Statements Body;
    VarDecl *Range = Make.bind(ask(Self, "equal_range", Key), Body);
    auto Bound = [&](StringRef Name) {
      return Make.member(Make.refer(Range), Name, /*IsArrow=*/false);
    };
    VarDecl *IsLast = Make.bind(
        Make.binary(BO_LAnd,
                    Make.binary(BO_NE, Bound("first"), Bound("second")),
                    Make.binary(BO_EQ, Make.unary(UO_PreInc, Bound("first")),
                                Bound("second"))),
        Body);
    Body.push_back(Make.branch(Make.refer(IsLast), Then));
    return Make.block(Body);
  });
}

/// A map of a fixed size may return its end, when it is full.
Stmt *MapProbeBuilder::withResult(Expr *Result,
                                  llvm::function_ref<Stmt *()> Then) {
  if (Result && !fieldType(Result->getType(), "first").isNull())
    Result = Make.member(Result, "first", /*IsArrow=*/false);
  Synthesizer::Statements Outer, Inner;
  VarDecl *Position = Make.bind(Result, Outer);
  VarDecl *Element =
      Make.bind(Make.unary(UO_Deref, Make.refer(Position)), Inner);
  if (!Element)
    return nullptr;
  Values.setElement(Element);
  Inner.push_back(Then());
  Outer.push_back(unlessEnd(Position, Make.block(Inner)));
  return Make.block(Outer);
}

} // namespace tasktrail::plugin

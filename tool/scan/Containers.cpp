#include "scan/Containers.h"
#include "rules/Names.h"
#include "scan/Expressions.h"
#include "scan/Shapes.h"
#include "scan/Signatures.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace tasktrail::scan {

namespace {
struct KeyValue {
  std::string Text;
  unsigned Parameter;
};
} // namespace

std::optional<Container> containerOf(const FunctionDecl *F, const Expr *E,
                                     int Depth) {
  // A variable's initializer may mention the variable.
  if (Depth == 16)
    return std::nullopt;
  E = bare(E);
  if (const VarDecl *Variable = variableOf(E)) {
    if (Variable->hasGlobalStorage())
      return Container{rules::ruleName(Variable)};
    QualType T = Variable->getType();
    if (isa<ParmVarDecl>(Variable))
      // A C function's object is its first parameter.
      return !isa<CXXMethodDecl>(F) && T->isPointerType() &&
                     F->getNumParams() && Variable == F->getParamDecl(0)
                 ? std::optional(Container{T.getAsString(),
                                           parameterValue(F->getParamDecl(0))})
                 : std::nullopt;
    if (Variable->hasInit() && (T->isReferenceType() || T->isPointerType()))
      return containerOf(F, Variable->getInit(), Depth + 1);
    return std::nullopt;
  }
  if (std::optional<Access> Member = accessOf(E)) {
    const auto *Class = dyn_cast<CXXRecordDecl>(F->getDeclContext());
    std::optional<Container> Outer =
        Member->Base ? containerOf(F, Member->Base, Depth + 1)
                     : Container{Class ? rules::ruleName(Class) : "",
                                 isa<CXXConstructorDecl>(F) ? "" : "this"};
    if (Outer && Member->Member)
      Outer->Name = rules::ruleName(Member->Member);
    else if (Outer)
      Outer->Name += "::" + Member->Name;
    return Outer;
  }
  if (const Expr *Operand = operandOf(E))
    return containerOf(F, Operand, Depth + 1);
  // An accessor, such as `instance()`.
  if (const auto *Call = dyn_cast<CallExpr>(E); Call && !Call->getNumArgs())
    if (const NamedDecl *Callee = calleeOf(Call))
      return Container{rules::ruleName(Callee)};
  return std::nullopt;
}

/// The expression in the rules' value language, if it can be written there.
static std::optional<KeyValue> keyOf(const FunctionDecl *F, const Expr *E,
                                     int Depth = 0) {
  if (Depth == 8)
    return std::nullopt;
  E = bare(E);
  if (const VarDecl *Variable = variableOf(E)) {
    const auto *P = dyn_cast<ParmVarDecl>(Variable);
    if (P && llvm::is_contained(F->parameters(), P))
      return KeyValue{parameterValue(P), P->getFunctionScopeIndex()};
    return Variable->isLocalVarDecl() && Variable->hasInit()
               ? keyOf(F, Variable->getInit(), Depth + 1)
               : std::nullopt;
  }
  const auto *Call = dyn_cast<CallExpr>(E);
  if (const auto *Arrow = dyn_cast<CXXOperatorCallExpr>(E))
    return Arrow->getOperator() == OO_Arrow
               ? keyOf(F, Arrow->getArg(0), Depth + 1)
               : std::nullopt;
  // A key that is tidied first, as by toLower(name), is near enough.
  if (Call && Call->getNumArgs() == 1 &&
      isText(bare(Call->getArg(0))->getType()))
    return keyOf(F, Call->getArg(0), Depth + 1);
  std::optional<Access> Step = accessOf(Call ? Call->getCallee() : E);
  if (!Step || !Step->Base || (Call && Call->getNumArgs()))
    return std::nullopt;
  std::optional<KeyValue> Key = keyOf(F, Step->Base, Depth + 1);
  if (!Key || isText(bare(Step->Base)->getType()))
    return Key;
  if (Step->Member &&
      !llvm::is_contained({AS_public, AS_none}, Step->Member->getAccess()))
    return std::nullopt;
  Key->Text += (Step->IsArrow ? "->" : ".") + Step->Name + (Call ? "()" : "");
  return Key;
}

std::optional<Insert> describeInsert(const FunctionDecl *F, const Expr *Map,
                                     const Expr *Key) {
  Insert Found;
  for (int Depth = 0; Depth != 16; ++Depth) {
    if (Key) {
      std::optional<KeyValue> Part = keyOf(F, Key);
      QualType T = bare(Key)->getType();
      const auto *Literal = dyn_cast<StringLiteral>(bare(Key));
      if (Depth && Literal && Literal->isOrdinary() &&
          isValidAsciiIdentifier(Literal->getString()))
        Part = {Literal->getString().str(), 0};
      if (!Part || !(isKey(T) || T->isDependentType()))
        return std::nullopt;
      if (!Depth)
        Found.KeyParameter = Part->Parameter;
      Found.Key.insert(Found.Key.begin(), Part->Text);
    }
    Map = bare(Map);
    const VarDecl *Alias = variableOf(Map);
    const auto *Call = dyn_cast<CallExpr>(Map);
    std::optional<Access> Method =
        Call ? accessOf(Call->getCallee()) : std::nullopt;
    if (subscriptOf(Map).first)
      std::tie(Map, Key) = subscriptOf(Map);
    else if (Method && Method->Base && Method->Name == "at" &&
             Call->getNumArgs())
      std::tie(Map, Key) = std::pair(Method->Base, Call->getArg(0));
    else if (Alias && Alias->isLocalVarDecl() && Alias->hasInit() &&
             Alias->getType()->isReferenceType())
      std::tie(Map, Key) = std::pair(Alias->getInit(), nullptr);
    else
      break;
  }
  // An inner map that an iterator or an accessor leads to has a key too.
  std::optional<Container> Into = containerOf(F, Map);
  const auto *Chooser = dyn_cast<CallExpr>(bare(Map));
  if (!Into || StringRef(Into->Name).starts_with("std::") ||
      (Chooser && Chooser->getNumArgs() && !isa<CXXOperatorCallExpr>(Chooser)))
    return std::nullopt;
  Found.Container = Into->Name;
  Found.Instance = Into->Instance;
  return Found;
}

} // namespace tasktrail::scan

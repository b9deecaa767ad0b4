#include "plugin/ast/Holders.h"
#include "plugin/ast/Escapes.h"
#include "plugin/ast/Outline.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace tasktrail::plugin {

/// Adds the pointers of \p Class, a part of the holder that starts at bit
/// \p Start. A union is left out, as its bytes may be the callable's own.
static void addWords(const CXXRecordDecl *Class, uint64_t Start,
                     const Outline &Filling, Fingerprint &Words) {
  constexpr uint64_t WordBits = 64;
  if (!Class || Class->isUnion())
    return;
  ASTContext &Ctx = Class->getASTContext();
  const ASTRecordLayout &Layout = Ctx.getASTRecordLayout(Class);
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl();
        !Base.isVirtual())
      addWords(Part, Start + Ctx.toBits(Layout.getBaseClassOffset(Part)),
               Filling, Words);
  for (const FieldDecl *Field : Class->getDefinition()->fields()) {
    QualType T = Field->getType();
    uint64_t At = Start + Layout.getFieldOffset(Field->getFieldIndex());
    addWords(T->getAsCXXRecordDecl(), At, Filling, Words);
    if (!T->isPointerType() || At % WordBits || At / WordBits >= WordBits)
      continue;
    uint64_t Bit = uint64_t(1) << At / WordBits;
    const CXXRecordDecl *Pointee = T->getPointeeCXXRecordDecl();
    if (T->isFunctionPointerType() || (Pointee && Filling.hasTable(Pointee)))
      Words.Direct |= Bit;
    else if (Pointee && Filling.hasSubclass(Pointee))
      Words.Virtual |= Bit;
  }
}

/// A refilled holder's call operator runs twice, and so passes its arguments on
/// twice.
static const ParmVarDecl *findMovedArgument(QualType Holder) {
  for (const NamedDecl *Operator : callOperators(Holder))
    if (const FunctionDecl *F = Operator->getUnderlyingDecl()->getAsFunction())
      for (const ParmVarDecl *Parameter : F->parameters())
        if (movesVisibly(Parameter->getType()->getAsCXXRecordDecl()))
          return Parameter;
  return nullptr;
}

/// The wrapper contains the holder, so it can never fit inside it. A holder is
/// therefore accepted only if it is seen to put the wrapper on the heap.
const Holders::Capacity &Holders::capacity(QualType Holder) {
  const CXXRecordDecl *Class = Holder->getAsCXXRecordDecl();
  auto [Entry, IsNew] = Known.try_emplace(Class->getCanonicalDecl());
  Capacity &Result = Entry->second;
  if (!IsNew)
    return Result;

  QualType Wrapper;
  const FunctionDecl *Fill = nullptr;
  auto Build = [&] {
    Wrapper = holderWrapperType(Make, Holder);
    const auto *Call = cast_or_null<CallExpr>(
        Wrapper.isNull()
            ? nullptr
            : Make.callPrelude("__fill", {},
                               {Wrapper, finderType(Make, {}), Holder}));
    Fill = Call ? Call->getDirectCallee() : nullptr;
    return Fill != nullptr;
  };
  Result.Compiles = Make.tryOut([&] {
    Make.attempt(Make.Ctx.getTranslationUnitDecl(), Make.nowhere(), Build);
  }) && Fill;
  // A std::function needs no reading.
  if (Fill && !(isInLibrary(Class) && tellsItsContent(Holder))) {
    Outline Filling(Fill, Wrapper);
    if (!tellsItsContent(Holder))
      addWords(Class, 0, Filling, Result.Words);
    Result.Doubt = Filling.obstacle();
    // Refilling runs the constructor once more than the program does.
    if (!Result.Doubt && Filling.outsideCall())
      Result.Doubt = {Filling.outsideCall()->getExprLoc(),
                      "takes a holder whose constructor may have an effect"};
    if (!Result.Doubt && Result.Compiles && !Filling.allocates())
      Result.Doubt = {Class->getLocation(),
                      "takes a holder that may have no room for a wrapper"};
  }
  if (const ParmVarDecl *Moved = findMovedArgument(Holder);
      Moved && !Result.Doubt)
    Result.Doubt = {
        Moved->getType()->getAsCXXRecordDecl()->getLocation(),
        "takes a holder whose argument a wrapper would move once more"};
  if (!Result.Doubt && !Result.Compiles)
    Result.Doubt = {Class->getLocation(),
                    "takes a holder that cannot be built from a wrapper"};
  return Result;
}

Refill Holders::plan(const FunctionDecl *Callee, unsigned Index, Handover How,
                     const rules::Rule &R) {
  QualType Parameter = Callee->getParamDecl(Index)->getType();
  QualType T = Parameter.getNonReferenceType();
  const Capacity &Room = capacity(T.getUnqualifiedType());
  if (Room.Doubt && !(R.Copies && Room.Compiles))
    return {Handover::Refused, Room.Doubt->reason(P, Room.Compiles)};

  // Moving from a stand-in would take the loan along, and no rule can vouch
  // against that, since `copies` allows a move.
  bool MayBeMoved = How == Handover::Lend && !T.isConstQualified();
  if (R.Copies && !MayBeMoved)
    return {How, "", Room.Words};
  if (Verdict Asks = findEscape(Callee, Index, Allowed::AllButMembers))
    return {Handover::Refused, Asks->reason(P, !MayBeMoved)};

  Refill Result = {How, "", Room.Words};
  if (How == Handover::Lend)
    if (Verdict Escape = findEscape(Callee, Index, Allowed::Nothing)) {
      if (MayBeMoved)
        return {Handover::Refused, Escape->reason(P, /*CanVouch=*/false)};
      // A temporary is nobody else's, so that is refilled where it is.
      Result.How = Handover::Rewrap;
      Result.Limits.UnlessTemporary = Escape->reason(P);
    }
  // A holder has one task at a time. If the callee keeps the caller's own, then
  // spawning that again would give the pending call the later task.
  if (How == Handover::Rewrap && Parameter->isRValueReferenceType())
    if (Verdict Kept = findEscape(Callee, Index, Allowed::AllButKeeping))
      Result.Limits.UnlessTemporary = Kept->reason(P);
  if (!R.Copies && !Room.Words && !tellsItsContent(T))
    Result.Limits.UnlessNewlyFilled =
        Obstacle{T->getAsCXXRecordDecl()->getLocation(),
                 "takes a holder that does not show whether it has a wrapper "
                 "from an earlier spawn"}
            .reason(P);
  return Result;
}

bool isNewlyFilled(const Expr *Argument) {
  while (
      const auto *Built = dyn_cast<CXXConstructExpr>(
          Argument->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit())) {
    // A constructor template may copy a holder too.
    const CXXRecordDecl *Holder = Built->getConstructor()->getParent();
    if (!Built->getConstructor()->isCopyOrMoveConstructor())
      return llvm::none_of(Built->arguments(), [&](const Expr *Each) {
        const CXXRecordDecl *Class = Each->getType()->getAsCXXRecordDecl();
        return Class && Class->hasDefinition() &&
               (declaresSameEntity(Class, Holder) ||
                Class->isDerivedFrom(Holder));
      });
    Argument = Built->getArg(0);
  }
  return false;
}

} // namespace tasktrail::plugin

#include "plugin/ast/Walker.h"
#include "plugin/ast/Facts.h"
#include "plugin/ast/Postponement.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace tasktrail::plugin {

Walker::Walker(CalleeTable &Callees, Synthesizer &Make)
    : Callees(Callees), Wrappers(Callees, Make), Stored(Callees, Make),
      EntersSystemHeaders(
          llvm::any_of(Callees.plan().Rules.Rules, [](const rules::Rule &R) {
            return !R.isPreset() && (R.Form != rules::SpawnForm::None ||
                                     R.Store != rules::StoreForm::None);
          })) {}

/// Whether \p D has no code, no annotation and no use. Most declarations of a
/// header are so, and this tells without looking up where they were written.
static bool isInert(const Decl *D) {
  switch (D->getKind()) {
  case Decl::Enum:
  case Decl::Typedef:
  // C's struct or union, whose fields have no initializers.
  case Decl::Record:
    return true;
  case Decl::Var:
    return !cast<VarDecl>(D)->hasInit();
  case Decl::Function: {
    const auto *F = cast<FunctionDecl>(D);
    return !F->doesThisDeclarationHaveABody() && !F->isUsed() &&
           !F->getMostRecentDecl()->hasAttr<SwiftAttrAttr>();
  }
  default:
    return false;
  }
}

bool Walker::isWorthWalking(const Decl *D) const {
  if (!D || isInert(D) || D->isInvalidDecl())
    return false;
  const auto *Named = dyn_cast<NamedDecl>(D);
  StringRef Name = Named && Named->getIdentifier() ? Named->getName() : "";
  if (Name.starts_with("__tasktrail"))
    return false;
  if (!D->getASTContext().getSourceManager().isInSystemHeader(D->getLocation()))
    return true;
  // The standard library calls no function of the user's by name.
  if (!EntersSystemHeaders || D->isFromASTFile())
    return false;
  const DeclContext *Scope = dyn_cast<DeclContext>(D);
  for (Scope = Scope ? Scope : D->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (Scope->isStdNamespace())
      return false;
  return true;
}

/// Instantiations are handed over as they are made, unless that was in a
/// precompiled header.
void Walker::walkTemplate(Decl *D) {
  if (!D->isFromASTFile() || !Walked.insert(D).second)
    return;
  SmallVector<Decl *, 8> Instances;
  if (auto *Function = dyn_cast<FunctionTemplateDecl>(D))
    llvm::append_range(Instances, Function->specializations());
  else if (auto *Class = dyn_cast<ClassTemplateDecl>(D))
    llvm::append_range(Instances, Class->specializations());
  for (Decl *Instance : Instances)
    walk(Instance);
}

void Walker::walkFunction(FunctionDecl *F) {
  bool HasBody = F->doesThisDeclarationHaveABody();
  // A hook in the body needs the tag even if this file has no call.
  if (HasBody || F->isUsed())
    Callees.tag(F);
  if (!HasBody || F->isConsteval())
    return;
  if (Walked.insert(F).second) {
    bool Wraps = walkCode(F->getBody(), F);
    if (auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
      for (CXXCtorInitializer *Initializer : Constructor->inits())
        Wraps |= walkCode(Initializer->getInit(), F);
    if (Wraps && Postponement::isPossible(F))
      Waiting.insert(F);
    else if (Wraps)
      Wrappers.rewrite(F, Timing::Early);
  }
  if (Waiting.contains(F))
    WaitingInGroup.push_back(F);
}

Walker::Functions Walker::walkGroup(DeclGroupRef Group) {
  llvm::SaveAndRestore Own(WaitingInGroup, {});
  for (Decl *D : Group)
    walk(D);
  return WaitingInGroup;
}

bool Walker::rewriteWaiting() {
  bool HadWork = Wrappers.instantiateEarlyCallees() || !Waiting.empty();
  for (FunctionDecl *F : Waiting.takeVector())
    Wrappers.rewrite(F, Timing::AtTheEnd);
  return HadWork;
}

void Walker::walk(Decl *D) {
  if (!isWorthWalking(D))
    return;
  Callees.matcher().readAnnotations(D);
  if (isa<TemplateDecl>(D))
    return walkTemplate(D);
  if (D->isTemplated())
    return;

  if (auto *Friend = dyn_cast<FriendDecl>(D)) {
    walk(dyn_cast_or_null<FunctionDecl>(Friend->getFriendDecl()));
  } else if (auto *F = dyn_cast<FunctionDecl>(D)) {
    walkFunction(F);
  } else if (auto *Variable = dyn_cast<VarDecl>(D)) {
    Stored.noteDefinition(Variable);
    if (Variable->hasInit() && walkCode(Variable->getInit(), D))
      Wrappers.rewrite(D, Timing::Early);
  } else if (auto *Field = dyn_cast<FieldDecl>(D)) {
    Stored.noteDefinition(Field);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, RecordDecl>(D)) {
    for (Decl *Member : cast<DeclContext>(D)->decls())
      walk(Member);
  }
}

/// CodeGen may call an overrider directly. One from a precompiled header is
/// "used" already, so nothing else would tag it in time.
void Walker::tagDevirtualized(const Stmt *Node) {
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Node);
  const CXXMethodDecl *Method = Member ? Member->getMethodDecl() : nullptr;
  if (!Method || !Method->isVirtual() || !Callees.tag(Method))
    return;
  if (const CXXMethodDecl *Overrider = Method->getDevirtualizedMethod(
          Member->getImplicitObjectArgument(), /*IsAppleKext=*/false))
    Callees.tag(Overrider);
}

void Walker::tagRegions(const Stmt *Node, const Decl *Owner) {
  const auto *Directive = dyn_cast<OMPExecutableDirective>(Node);
  if (!Directive || !Directive->hasAssociatedStmt() ||
      !Callees.plan().Rules.OpenMP)
    return;
  // A combined directive has one region inside another.
  auto *Region = dyn_cast<CapturedStmt>(
      const_cast<Stmt *>(Directive->getAssociatedStmt()));
  for (; Region; Region = dyn_cast<CapturedStmt>(Region->getCapturedStmt())) {
    unsigned Index = Callees.tagRegion(Region->getCapturedDecl());
    Callee &Planned = Callees.plan().Callees[Index];
    Planned.IsRegion = true;
    Planned.Name = functionName(Owner);
    Planned.Definition = Directive->getBeginLoc().getRawEncoding();
  }
}

/// The first node at or below \p Node that may call or change something, or
/// null. This passes over most of an expression, which saves remembering it.
static Stmt *skipPlainReads(Stmt *Node) {
  while (Node) {
    if (isa<ImplicitCastExpr, CStyleCastExpr>(Node))
      Node = cast<CastExpr>(Node)->getSubExpr();
    else if (auto *Parenthesized = dyn_cast<ParenExpr>(Node))
      Node = Parenthesized->getSubExpr();
    else if (auto *Member = dyn_cast<MemberExpr>(Node))
      Node = Member->getBase();
    else if (isa<DeclRefExpr, IntegerLiteral, StringLiteral>(Node))
      return nullptr;
    else
      break;
  }
  return Node;
}

bool Walker::walkCode(Stmt *Root, Decl *Owner) {
  // A work list, since expressions can nest deeper than the stack allows. The
  // set is needed because a co_await shares its operand among its children.
  SmallVector<Stmt *, 32> Work = {Root};
  llvm::SmallPtrSet<const Stmt *, 32> Seen;
  bool Wraps = false;
  while (!Work.empty()) {
    Stmt *Node = skipPlainReads(Work.pop_back_val());
    if (!Node || !Seen.insert(Node).second)
      continue;
    if (auto *Lambda = dyn_cast<LambdaExpr>(Node)) {
      walk(Lambda->isGenericLambda()
               ? static_cast<Decl *>(Lambda->getDependentCallOperator())
               : Lambda->getCallOperator());
      llvm::append_range(Work, Lambda->capture_inits());
      continue;
    }
    Stored.noteChanges(Node, Owner);
    for (Stmt *Child : Node->children())
      Work.push_back(Child);

    if (Call Site(Node); Site.Callee) {
      Wraps |= !noteCall(Site, Owner, Callees).empty();
      tagDevirtualized(Node);
    } else if (auto *Argument = dyn_cast<CXXDefaultArgExpr>(Node)) {
      Work.push_back(Argument->getExpr());
    } else if (auto *Member = dyn_cast<CXXDefaultInitExpr>(Node)) {
      Wraps |= walkCode(Member->getExpr(), Member->getField());
    } else if (auto *List = dyn_cast<InitListExpr>(Node)) {
      Work.push_back(List->getArrayFiller());
    } else if (auto *Captured = dyn_cast<CapturedStmt>(Node)) {
      Work.push_back(Captured->getCapturedStmt());
    } else if (auto *Declarations = dyn_cast<DeclStmt>(Node)) {
      for (Decl *Local : Declarations->decls())
        if (isa<RecordDecl>(Local))
          walk(Local);
        else if (auto *Variable = dyn_cast<VarDecl>(Local))
          Stored.noteDefinition(Variable);
    } else {
      tagRegions(Node, Owner);
    }
  }
  return Wraps;
}

} // namespace tasktrail::plugin

#include "scan/Unit.h"
#include "rules/LeftAlone.h"
#include "scan/Expressions.h"
#include "scan/Flow.h"
#include "scan/Loops.h"
#include "scan/RuleUses.h"
#include "scan/Signatures.h"
#include "scan/SourceFiles.h"
#include "scan/Stores.h"
#include "scan/Words.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Basic/Module.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using tasktrail::rules::StoreForm;

namespace tasktrail::scan {
namespace {

/// What one file's scan is given, and what it fills in.
struct Request {
  const Compilation &Unit;
  ArrayRef<std::string> Headers;
  UnitFindings Found;
  RuleUses Uses{Unit.RulesFile, Found.Rules};
};

class Visitor : public ASTConsumer, public RecursiveASTVisitor<Visitor> {
public:
  Visitor(Request &Asked, CompilerInstance &Compiler)
      : Asked(Asked),
        Files(Compiler.getPreprocessor(), Asked.Unit.Folder, Asked.Headers) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    const Module *Named = Context.getCurrentNamedModule();
    Asked.Found.LeftAlone =
        Named && Named->isInterfaceOrPartition()
            ? rules::ModuleInterfaceReason
            : rules::whyLeftAlone(Context.getLangOpts(),
                                  Context.getTargetInfo().getTriple());
    TraverseAST(Context);
  }
  bool shouldVisitTemplateInstantiations() const { return true; }
  bool shouldWalkTypesOfTypeLocs() const { return false; }
  // A call that is never evaluated is not a site.
  bool TraverseDecltypeTypeLoc(DecltypeTypeLoc, bool = true) { return true; }
  bool TraverseCXXNoexceptExpr(CXXNoexceptExpr *) { return true; }
  bool TraverseUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr *) {
    return true;
  }

  bool VisitFunctionDecl(FunctionDecl *F);
  bool TraverseDecl(Decl *D) {
    const auto *F = dyn_cast_or_null<FunctionDecl>(D);
    llvm::SaveAndRestore Inside(
        Enclosing, F && !F->getParentFunctionOrMethod() ? F : Enclosing);
    return RecursiveASTVisitor::TraverseDecl(D);
  }
  bool VisitVarDecl(VarDecl *V);
  bool VisitFieldDecl(FieldDecl *Field) {
    Asked.Uses.noteStore(Field);
    return true;
  }
  bool VisitBinaryOperator(BinaryOperator *Assignment) {
    noteChanges(Assignment);
    return true;
  }
  bool VisitCallExpr(CallExpr *Call) {
    noteChanges(Call);
    noteTablesGiven(Call);
    return noteCall(Call->getDirectCallee(), Call->getExprLoc());
  }
  bool VisitCXXConstructExpr(CXXConstructExpr *Call) {
    return noteCall(Call->getConstructor(), Call->getLocation());
  }

private:
  bool noteCall(const FunctionDecl *Callee, SourceLocation Where);
  void noteChanges(Expr *Node);
  void noteTablesGiven(const CallExpr *Call);
  Store &storeOf(const NamedDecl *D, StoreForm Form);

  Request &Asked;
  SourceFiles Files;
  const FunctionDecl *Enclosing = nullptr;
};

class Action : public ASTFrontendAction {
public:
  explicit Action(Request &Asked) : Asked(Asked) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    // This is what would print "N errors generated".
    Compiler.getDiagnosticOpts().ShowCarets = false;
    return std::make_unique<Visitor>(Asked, Compiler);
  }

private:
  Request &Asked;
};

class FirstError : public DiagnosticConsumer {
public:
  explicit FirstError(std::string &Text) : Text(Text) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override;

private:
  std::string &Text;
};

} // namespace

void FirstError::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                  const Diagnostic &Info) {
  // A build with GCC has flags that Clang does not know, and can do without.
  if (Level < DiagnosticsEngine::Error || !Text.empty() ||
      llvm::is_contained<unsigned>(
          {diag::err_drv_unknown_argument,
           diag::err_drv_unknown_argument_with_suggestion},
          Info.getID()))
    return;
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  if (Info.getLocation().isValid() && Info.hasSourceManager()) {
    const SourceManager &Sources = Info.getSourceManager();
    Text = shortPath(Sources.getExpansionLoc(Info.getLocation())
                         .printToString(Sources)) +
           ": ";
  }
  Text += Message.str();
}

/// Whether a rule could name it, and should be offered.
static bool isCandidate(const FunctionDecl *F) {
  return !F->isImplicit() && !F->isDeleted() && !F->isOverloadedOperator() &&
         !isa<CXXDestructorDecl, CXXDeductionGuideDecl>(F) &&
         !F->getParentFunctionOrMethod() && !rules::simpleName(F).empty() &&
         !isImplementation(F);
}

/// A rule cannot name what is in a lambda, an operator or an unnamed class.
static bool canBeNamed(const NamedDecl *D) {
  std::string Name = rules::ruleName(D);
  return llvm::all_of(llvm::split(Name, "::"), [](StringRef Part) {
    return !Part.empty() && !Part.starts_with("operator");
  });
}

static bool isPublic(const Decl *D) {
  const auto *Class = dyn_cast<CXXRecordDecl>(D->getDeclContext());
  return !Class || (D->getAccess() == AS_public && isPublic(Class));
}

bool Visitor::VisitFunctionDecl(FunctionDecl *F) {
  if (F->isInvalidDecl() || F->getLocation().isInvalid())
    return true;
  Asked.Uses.noteDeclaration(F);
  bool HasBody = F->doesThisDeclarationHaveABody();
  if (HasBody)
    Asked.Uses.noteDefinition(F,
                              [&] { return Files.locate(F->getLocation()); });
  Library &Code = Asked.Found.Code;
  std::set<Section> Covered = Asked.Uses.coverageOf(F);
  Code.HasJobs |= Covered.count(Section::Jobs) != 0;
  if (!isCandidate(F))
    return true;

  Asked.Uses.noteStore(F);
  Function &Known = Code.Functions[rules::ruleName(F)];
  if (Known.Place.empty())
    Known.Place = Files.placeOf(F);
  Known.IsOwn |= Files.isOwn(F->getLocation());
  Known.IsPublic |= isPublic(F);
  Known.IsDefined |= HasBody;
  Known.Covered.merge(Covered);
  readSignature(F, Known);
  if (!HasBody)
    return true;
  readBody(F, Known, Code.Drained);
  readLoops(F, Known);
  if (const NamedDecl *Returned =
          F->getNumParams() ? nullptr : rules::accessedBy(F))
    Code.Accessors.emplace(rules::ruleName(F), rules::ruleName(Returned));
  return true;
}

Store &Visitor::storeOf(const NamedDecl *D, StoreForm Form) {
  Store &Known = Asked.Found.Code.Stores[rules::ruleName(D)];
  if (Known.Place.empty()) {
    Known.Form = Form;
    Known.Place = Files.placeOf(D);
  }
  Known.IsCovered |= Asked.Uses.namesStore(D, Form);
  return Known;
}

bool Visitor::VisitVarDecl(VarDecl *V) {
  if (!V->hasGlobalStorage() || V->isInvalidDecl() ||
      V->getLocation().isInvalid())
    return true;
  Asked.Uses.noteStore(V);
  auto Where = [&] { return Files.locate(V->getLocation()); };
  if (V->hasInit())
    Asked.Uses.noteStoreSite(V, StoreForm::Table, Where);
  if (V->hasInit() && V->getInitStyle() != VarDecl::CallInit)
    Asked.Uses.noteStoreSite(V, StoreForm::Map, Where);
  if (!Files.isOwn(V->getLocation()) || V->isTemplated() || !canBeNamed(V))
    return true;
  if (isHook(V))
    storeOf(V, StoreForm::Variable);
  if (std::string Key = tableKey(V); !Key.empty()) {
    Store &Known = storeOf(V, StoreForm::Table);
    Known.Keys.insert(Key);
    Known.Sites.insert(llvm::xxh3_64bits(Where().str()));
  }
  return true;
}

void Visitor::noteChanges(Expr *Node) {
  if (Node->isInstantiationDependent() ||
      (Enclosing && isImplementation(Enclosing)))
    return;
  auto Where = [&] { return Files.locate(Node->getExprLoc()); };
  for (StoreForm Form : {StoreForm::Map, StoreForm::Variable})
    for (const rules::Change &Made : rules::changesIn(Node, Form)) {
      if (Made.Does == rules::Change::Effect::Unknown)
        continue;
      bool IsCovered = Asked.Uses.noteStoreSite(Made.To.Names, Form, Where);
      const auto *Variable = dyn_cast<VarDecl>(Made.To.Names.back());
      const NamedDecl *Named = Form == StoreForm::Map         ? factoryMap(Made)
                               : Variable && isHook(Variable) ? Variable
                                                              : nullptr;
      // A lookup that fills the map in is a cache's.
      std::string Changer = Enclosing ? rules::ruleName(Enclosing) : "";
      if (!Named || !canBeNamed(Named) || !Files.isOwn(Node->getExprLoc()) ||
          (Form == StoreForm::Map && Enclosing &&
           Words(rules::simpleName(Enclosing)).has("get find lookup cached")))
        continue;
      Store &Known = storeOf(Named, Form);
      Known.IsCovered |= IsCovered;
      Known.Sites.insert(llvm::xxh3_64bits(Where().str()));
      Known.Users.insert(Changer);
    }
}

/// A table that is handed to an adding function, whole or an element at a time,
/// needs no rule of its own.
void Visitor::noteTablesGiven(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !isCandidate(Callee))
    return;
  Library &Code = Asked.Found.Code;
  for (auto [Index, Argument] : llvm::enumerate(Call->arguments())) {
    const VarDecl *Whole = variableOf(bare(Argument));
    if (Whole && endsWithNull(Whole))
      Code.Functions[rules::ruleName(Callee)].GivenTables.insert(Index);
    if (const VarDecl *Table = tableBehind(Argument))
      Code.Stores[rules::ruleName(Table)].Users.insert(rules::ruleName(Callee));
  }
}

bool Visitor::noteCall(const FunctionDecl *Callee, SourceLocation Where) {
  if (!Callee || Where.isInvalid())
    return true;
  bool IsInProject = Files.isProject(Where);
  Asked.Uses.noteCall(Callee, IsInProject, [&] { return Files.locate(Where); });
  if (IsInProject && isCandidate(Callee))
    Asked.Found.Code.Functions[rules::ruleName(Callee)].Calls.insert(
        llvm::xxh3_64bits(Files.locate(Where).str()));
  return true;
}

UnitFindings scanUnit(const Compilation &Unit, ArrayRef<std::string> Headers) {
  Request Asked{Unit, Headers, {}};
  // Unlike the real one, this file system has a current folder of its own.
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk =
      llvm::vfs::createPhysicalFileSystem();
  if (std::error_code Failed = Disk->setCurrentWorkingDirectory(Unit.Folder)) {
    Asked.Found.Problem = Unit.Folder + ": " + Failed.message();
  } else {
    auto Manager =
        llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Disk);
    FirstError Errors(Asked.Found.Problem);
    tooling::ToolInvocation Invocation(
        Unit.Words, std::make_unique<Action>(Asked), Manager.get());
    Invocation.setDiagnosticConsumer(&Errors);
    Invocation.run();
  }
  Asked.Uses.noteFaults();
  Asked.Found.Code.RegistryNames = Asked.Uses.registryNames();
  if (!Asked.Found.LeftAlone.empty()) {
    for (auto &[Where, Use] : Asked.Found.Rules.Rules)
      Use.Sites.clear();
    Asked.Found.Code = {};
  }
  return std::move(Asked.Found);
}

} // namespace tasktrail::scan

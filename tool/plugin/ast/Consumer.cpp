// Turns Clang's events into work for the rest of the AST side.
//
// CodeGen emits most code as soon as it has been parsed, so tags go in eagerly.
// Wrappers and probes wait for the end of the file. By then every template has
// been instantiated, and building them cannot move a point of instantiation.

#include "plugin/ast/Consumer.h"
#include "plugin/ast/Inject.h"
#include "plugin/ast/Planner.h"
#include "plugin/ast/Walker.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace tasktrail::plugin {
namespace {

class Consumer : public SemaConsumer, public ASTMutationListener {
public:
  Consumer(CompilerInstance &CI, std::shared_ptr<Plan> Shared,
           std::shared_ptr<Postponement> Bodies)
      : CI(CI), ThePlan(std::move(Shared)), Bodies(std::move(Bodies)),
        Callees(*ThePlan) {}

  ASTMutationListener *GetASTMutationListener() override { return this; }

  /// A precompiled header has been loaded by now, and the main file has not.
  void Initialize(ASTContext &) override {
    if (CI.getLangOpts().CPlusPlus)
      injectHeaders(CI, ThePlan->Rules.Adapters);
  }

  void InitializeSema(Sema &S) override {
    Maker.emplace(S);
    Code.emplace(Callees, *Maker);
    reportFaults();
  }

  /// This comes before any call can be emitted, wherever the call is written,
  /// which is how calls in system headers are reached without walking them.
  void DeclarationMarkedUsed(const Decl *D) override {
    if (const auto *F = dyn_cast<FunctionDecl>(D))
      Callees.tag(F);
  }

  /// Calling a pure virtual function does not "use" it.
  void HandleTagDeclDefinition(TagDecl *D) override {
    const auto *Class = dyn_cast<CXXRecordDecl>(D);
    if (Class && Class->isCompleteDefinition() && Class->isAbstract())
      for (const CXXMethodDecl *Method : Class->methods())
        if (Method->isPureVirtual())
          Callees.tag(Method);
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    if (Bodies)
      Bodies->hide(isHealthy() ? Code->walkGroup(Group) : Walker::Functions());
    else
      for (Decl *D : Group)
        walk(D);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *D) override { walk(D); }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *D) override { walk(D); }
  void CompletedImplicitDefinition(const FunctionDecl *D) override {
    walk(const_cast<FunctionDecl *>(D));
  }

  /// Clang may never hand over a generic lambda that is first instantiated in
  /// an unevaluated operand, as by std::function's constraint.
  void FunctionDefinitionInstantiated(const FunctionDecl *D) override {
    if (isLambdaCallOperator(D))
      walk(const_cast<FunctionDecl *>(D));
  }

  void HandleTranslationUnit(ASTContext &Ctx) override {
    if (isHealthy())
      Maker->afterTheEnd([&] { finish(Ctx); });
    if (Bodies)
      Bodies->release(CI.getASTConsumer());
    reportFaults();
  }

private:
  bool isHealthy() const {
    return Code && !CI.getDiagnostics().hasErrorOccurred();
  }
  void walk(Decl *D) {
    if (isHealthy())
      Code->walk(D);
  }
  void finish(ASTContext &Ctx);
  void reportFaults();

  CompilerInstance &CI;
  std::shared_ptr<Plan> ThePlan;
  /// Null in C, which has no callable to wrap.
  std::shared_ptr<Postponement> Bodies;
  CalleeTable Callees;
  std::optional<Synthesizer> Maker;
  std::optional<Walker> Code;
  llvm::DenseMap<const rules::Source *, FileID> RulesFiles;
  std::set<std::pair<std::string, std::string>> Reported;
};

} // namespace

void Consumer::finish(ASTContext &Ctx) {
  // The inline functions of a precompiled header are never handed over, and
  // its callees are marked as used already.
  if (Ctx.getExternalSource())
    for (Decl *D : Ctx.getTranslationUnitDecl()->decls())
      if (D->isFromASTFile())
        walk(D);

  // What a wrapper or a probe instantiates may have sites of its own.
  Holders Refills(*ThePlan, *Maker);
  for (unsigned Done = 0; isHealthy();) {
    Maker->finishInstantiations();
    if (Code->rewriteWaiting())
      continue;
    if (Done == Callees.size())
      break;
    for (; isHealthy() && Done != Callees.size(); ++Done)
      for (FunctionDecl *Probe : planCallee(Done, Callees, *Maker, Refills))
        CI.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Probe));
  }
  Code->finish();
  Callees.caseSlips().advise(ThePlan->Rules.Faults);
}

void Consumer::reportFaults() {
  DiagnosticsEngine &Diags = CI.getDiagnostics();
  SourceManager &SM = CI.getSourceManager();
  for (const rules::Fault &F : std::exchange(ThePlan->Rules.Faults, {})) {
    if (!Reported.emplace(F.Where.str(), F.Message).second)
      continue;
    const rules::Source *In = F.Where.In;
    SourceLocation Loc = Callees.matcher().annotationLocation(In);
    if (Loc.isInvalid()) {
      FileID &File = RulesFiles[In];
      if (File.isInvalid())
        File = SM.createFileID(
            llvm::MemoryBuffer::getMemBufferCopy(In->Text, In->Path));
      Loc = SM.getLocForStartOfFile(File).getLocWithOffset(F.Where.Offset);
    }
    // A warning would fail a build that has -Werror.
    auto Level =
        F.IsAdvice ? DiagnosticsEngine::Remark : DiagnosticsEngine::Error;
    Diags.Report(Loc, Diags.getCustomDiagID(Level, "%0")) << F.Message;
  }
}

std::unique_ptr<ASTConsumer>
createConsumer(CompilerInstance &CI, std::shared_ptr<Plan> ThePlan,
               std::shared_ptr<Postponement> Bodies) {
  return std::make_unique<Consumer>(CI, std::move(ThePlan), std::move(Bodies));
}

} // namespace tasktrail::plugin

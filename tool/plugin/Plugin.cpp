// The plugin's entry point: its arguments, its rules, and when it stays off.

#include "plugin/ast/Consumer.h"
#include "plugin/ir/LeftAlone.h"
#include "rules/LeftAlone.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace tasktrail::plugin {

static Position locate(const CompilerInstance &CI, SourceLocation Loc) {
  const SourceManager &SM = CI.getSourceManager();
  SourceLocation Use = SM.getExpansionLoc(Loc);
  PresumedLoc Presumed = SM.getPresumedLoc(Use);
  if (Presumed.isInvalid())
    return {};
  StringRef Macro;
  for (; Loc.isMacroID(); Loc = SM.getImmediateExpansionRange(Loc).getBegin())
    if (!SM.isMacroArgExpansion(Loc))
      Macro = Lexer::getImmediateMacroName(Loc, SM, CI.getLangOpts());

  SmallString<256> File(Presumed.getFilename());
  CI.getLangOpts().remapPathPrefix(File);
  return {llvm::sys::path::remove_leading_dotslash(File).str(), Macro.str(),
          Presumed.getLine(), Presumed.getColumn(), SM.isInSystemHeader(Use)};
}

static bool writesModule(const CompilerInstance &CI) {
  return !CI.getFrontendOpts().ModuleOutputPath.empty() ||
         CI.getLangOpts().getCompilingModule() ==
             LangOptions::CMK_ModuleInterface;
}

/// Tags must not be written to a file, so nothing is done to a precompiled
/// header or a module, or to bitcode that the pass would not get to clean.
static bool makesCode(const CompilerInstance &CI) {
  switch (CI.getFrontendOpts().ProgramAction) {
  case frontend::EmitAssembly:
  case frontend::EmitBC:
  case frontend::EmitLLVM:
  case frontend::EmitObj:
    return !CI.getCodeGenOpts().DisableLLVMPasses;
  default:
    return false;
  }
}

/// Says so in the object, where `tasktrail sites` and `run` find it.
static void leaveAlone(CompilerInstance &CI, StringRef File, StringRef Why,
                       bool Remarks) {
  // Not a diagnostic: its number would be stored in a module, and crash
  // whatever imports that.
  if (Remarks)
    llvm::errs() << "remark: tasktrail skipped " << File << ": " << Why << "\n";
  if (rules::isForDevice(CI.getLangOpts()) ||
      !CI.getTarget().getTriple().isOSBinFormatELF())
    return;
  SmallString<256> Path(llvm::sys::path::remove_leading_dotslash(File));
  CI.getLangOpts().remapPathPrefix(Path);
  CI.getCodeGenOpts().PassBuilderCallbacks.push_back(
      [Path, Why](llvm::PassBuilder &Builder) {
        registerLeftAlone(Builder, Path.str().str(), Why.str());
      });
}

/// The dependency file lists whatever __has_include has found.
static void addDependency(CompilerInstance &CI, StringRef Path) {
  if (PPCallbacks *Listeners = CI.getPreprocessor().getPPCallbacks())
    Listeners->HasInclude({}, Path, /*IsAngled=*/false,
                          CI.getFileManager().getOptionalFileRef(Path),
                          SrcMgr::C_User);
}

/// Clang makes a consumer for each of the two actions in turn, and this goes
/// from the first to the second.
static thread_local std::shared_ptr<Postponement> Handed;

namespace {

constexpr llvm::StringLiteral FirstName = "tasktrail",
                              SecondName = "tasktrail-after";

/// Goes after CodeGen's consumer, to give back the bodies that were hidden.
class GroupCloser : public ASTConsumer {
public:
  GroupCloser(std::shared_ptr<Postponement> Bodies, CodeGenOptions *FreesAST)
      : Bodies(std::move(Bodies)), FreesAST(FreesAST) {}

  /// Clang frees the AST before it optimizes, unless a plugin follows CodeGen.
  /// This one does not need it, so the option is set again.
  void Initialize(ASTContext &) override {
    if (FreesAST)
      FreesAST->ClearASTBeforeBackend = true;
  }
  bool HandleTopLevelDecl(DeclGroupRef) override {
    Bodies->restore();
    return true;
  }

private:
  std::shared_ptr<Postponement> Bodies;
  /// Null if Clang was not to free it, or another plugin may need it.
  CodeGenOptions *FreesAST;
};

class AfterCodeGen : public PluginASTAction {
  ActionType getActionType() override { return AddAfterMainAction; }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return Handed != nullptr;
  }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    CodeGenOptions &Options = CI.getCodeGenOpts();
    bool IsAlone =
        llvm::all_of(FrontendPluginRegistry::entries(), [](const auto &Each) {
          return Each.getName() == FirstName || Each.getName() == SecondName;
        });
    return std::make_unique<GroupCloser>(
        std::move(Handed),
        IsAlone && Options.ClearASTBeforeBackend ? &Options : nullptr);
  }
};

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }
  bool ParseArgs(const CompilerInstance &CI,
                 const std::vector<std::string> &Arguments) override;
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef File) override;

  std::optional<std::string> RulesFile;
  bool Remarks = false;
};

} // namespace

bool Action::ParseArgs(const CompilerInstance &CI,
                       const std::vector<std::string> &Arguments) {
  DiagnosticsEngine &Diags = CI.getDiagnostics();
  for (StringRef Argument : Arguments) {
    if (Argument.consume_front("rules="))
      RulesFile = Argument.str();
    else if (Argument == "remarks")
      Remarks = true;
    // A stamp is ignored. It is on the command line for a compiler cache to
    // hash.
    else if (!Argument.starts_with("stamp="))
      Diags.Report(Diags.getCustomDiagID(
          DiagnosticsEngine::Error,
          "unknown argument '-fplugin-arg-tasktrail-%0'; expected "
          "'rules=FILE', 'remarks' or 'stamp=TEXT'"))
          << Argument;
  }
  return true;
}

std::unique_ptr<ASTConsumer> Action::CreateASTConsumer(CompilerInstance &CI,
                                                       StringRef File) {
  StringRef Why =
      writesModule(CI)
          ? rules::ModuleInterfaceReason
          : rules::whyLeftAlone(CI.getLangOpts(), CI.getTarget().getTriple());
  if (!Why.empty()) {
    leaveAlone(CI, File, Why, Remarks);
    return std::make_unique<ASTConsumer>();
  }

  // -save-temps would run the passes in a later process, which has no AST.
  CodeGenOptions &CodeGen = CI.getCodeGenOpts();
  if (!CodeGen.SaveTempsFilePrefix.empty())
    CodeGen.DisableLLVMPasses = false;
  if (!makesCode(CI))
    return std::make_unique<ASTConsumer>();

  auto ThePlan = std::make_shared<Plan>();
  ThePlan->IsCXX = CI.getLangOpts().CPlusPlus;
  ThePlan->Remark = [&Diags = CI.getDiagnostics(), Remarks = Remarks](
                        RawLocation Raw, StringRef Rule, StringRef Why) {
    if (Remarks)
      Diags.Report(SourceLocation::getFromRawEncoding(Raw),
                   Diags.getCustomDiagID(DiagnosticsEngine::Remark,
                                         "tasktrail skipped %0: %1"))
          << Rule << Why;
  };
  ThePlan->Locate = [&CI](RawLocation Raw) {
    return locate(CI, SourceLocation::getFromRawEncoding(Raw));
  };
  if (!RulesFile)
    RulesFile = rules::findRulesFile(File);
  rules::loadRules(RulesFile, ThePlan->IsCXX, ThePlan->Rules);
  if (RulesFile)
    addDependency(CI, *RulesFile);

  CodeGen.PassBuilderCallbacks.push_back([ThePlan](llvm::PassBuilder &Builder) {
    registerPass(Builder, ThePlan);
  });
  if (ThePlan->IsCXX)
    Handed = std::make_shared<Postponement>();
  return createConsumer(CI, ThePlan, Handed);
}

static FrontendPluginRegistry::Add<Action>
    Registration(FirstName, "record registrations, tasks and compiles");
static FrontendPluginRegistry::Add<AfterCodeGen>
    Second(SecondName, "the part of tasktrail that follows CodeGen");

} // namespace tasktrail::plugin

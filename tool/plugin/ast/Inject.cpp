// An adapter cannot sit in the prelude, as even naming a library's namespace
// could clash with an alias of the user's. It follows the library's header.

#include "plugin/ast/Inject.h"
#include "plugin/Compat.h"
#include "rules/Embedded.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;

namespace tasktrail::plugin {

/// The line marker at the end is for the predefines, which may follow. The
/// pragma is slow, as it visits every warning, so join texts before calling
/// this.
static std::string asSystemHeader(StringRef Text) {
  return ("#pragma clang diagnostic push\n"
          "#pragma clang diagnostic ignored \"-Weverything\"\n"
          "# 1 \"<tasktrail>\" 3\n" +
          Text + "# 1 \"<built-in>\"\n#pragma clang diagnostic pop\n")
      .str();
}

/// Has \p Text read next, as if it were included at \p Loc.
static void enter(Preprocessor &PP, StringRef Text, SourceLocation Loc) {
  FileID File = PP.getSourceManager().createFileID(
      llvm::MemoryBuffer::getMemBufferCopy(Text, "<tasktrail>"),
      SrcMgr::C_System, 0, 0, Loc);
  PP.EnterSourceFile(File, nullptr, Loc);
}

static bool isDeclared(ArrayRef<rules::Name::Part> Name, ASTContext &Ctx) {
  const DeclContext *Scope = Ctx.getTranslationUnitDecl();
  for (const rules::Name::Part &Part : Name) {
    if (!Scope)
      return false;
    DeclContextLookupResult Found =
        Scope->lookup(&Ctx.Idents.get(Part.Pattern));
    if (Found.empty())
      return false;
    Scope = dyn_cast<NamespaceDecl>(Found.front());
  }
  return true;
}

static std::string inItsNamespace(const rules::Adapter &A) {
  std::string Open, Close;
  for (size_t I = 0; I + 1 < A.Beside.size(); ++I) {
    Open += "namespace " + A.Beside[I].Pattern + " {\n";
    Close += "}\n";
  }
  return Open + A.Text.str() + Close;
}

namespace {

class AdapterInjector : public PPCallbacks {
public:
  AdapterInjector(CompilerInstance &CI, std::vector<rules::Adapter> Adapters)
      : PP(CI.getPreprocessor()), Ctx(CI.getASTContext()),
        Waiting(std::move(Adapters)) {}

  /// The text of the adapters that follow the header at \p Path.
  std::string take(StringRef Path) {
    std::string Text;
    llvm::erase_if(Waiting, [&](const rules::Adapter &A) {
      StringRef Folder = Path;
      if (A.After.empty() || !Folder.consume_back(A.After) ||
          !(Folder.empty() || Folder.ends_with("/")) ||
          !isDeclared(A.Beside, Ctx))
        return false;
      // One adapter may follow any of several headers, but only once.
      std::string Placed = inItsNamespace(A);
      if (Injected.insert(Placed).second)
        Text += asSystemHeader(Placed);
      return true;
    });
    return Text;
  }

  /// Goes by presumed names, which preprocessed input has as well.
  void FileChanged(SourceLocation Loc, FileChangeReason Reason,
                   SrcMgr::CharacteristicKind, FileID) override {
    SourceManager &SM = PP.getSourceManager();
    if (Reason == EnterFile) {
      OptionalFileEntryRef File = SM.getFileEntryRefForID(SM.getFileID(Loc));
      bool IsMarker = SM.getFileOffset(Loc) != 0;
      Open.push_back(IsMarker ? SM.getPresumedLoc(Loc).getFilename()
                     : File   ? File->getName()
                              : "");
    } else if (Reason == ExitFile && !Open.empty()) {
      std::string Text = take(Open.pop_back_val());
      if (!Text.empty())
        enter(PP, Text, Loc);
    }
  }

private:
  Preprocessor &PP;
  ASTContext &Ctx;
  std::vector<rules::Adapter> Waiting;
  llvm::StringSet<> Injected;
  SmallVector<StringRef, 32> Open;
};

} // namespace

namespace {
enum class Opening { Plain, GlobalFragment, ModuleName };
} // namespace

/// How the main file starts: with `module;`, with `module name;` or otherwise.
static Opening readOpening(Preprocessor &PP) {
  const SourceManager &SM = PP.getSourceManager();
  std::optional<llvm::MemoryBufferRef> Text =
      SM.getBufferOrNone(SM.getMainFileID());
  if (!PP.getLangOpts().CPlusPlusModules || !Text)
    return Opening::Plain;
  Lexer Raw(SM.getMainFileID(), *Text, SM, PP.getLangOpts());
  Token Next;
  auto Accept = [&](StringRef Word) {
    bool IsThere =
        Next.is(tok::raw_identifier) && Next.getRawIdentifier() == Word;
    if (IsThere)
      Raw.LexFromRawLexer(Next);
    return IsThere;
  };
  // Preprocessed input has line markers first.
  Raw.LexFromRawLexer(Next);
  while (Next.is(tok::hash))
    do
      Raw.LexFromRawLexer(Next);
    while (!Next.isAtStartOfLine() && Next.isNot(tok::eof));
  Accept("export");
  if (!Accept("module"))
    return Opening::Plain;
  return Next.is(tok::semi)             ? Opening::GlobalFragment
         : Next.is(tok::raw_identifier) ? Opening::ModuleName
                                        : Opening::Plain;
}

namespace {

/// Enters the prelude after `module;`, which nothing may precede.
struct FragmentWatcher {
  Preprocessor &PP;
  std::string Prelude;

  void operator()(const Token &Next) {
    if (Next.is(tok::semi) && !Prelude.empty())
      enter(PP, std::exchange(Prelude, ""), Next.getLocation());
  }
};

} // namespace

void injectHeaders(CompilerInstance &CI, std::vector<rules::Adapter> Adapters) {
  Preprocessor &PP = CI.getPreprocessor();

  // Ahead of the predefines, so that no -D or -include can alter it.
  std::string Text;
  for (StringRef Part : {"prelude", "prelude-holders", "prelude-aliases"})
    for (const rules::EmbeddedFile &File : rules::adapterFiles())
      if (File.Name == Part)
        Text += File.Text;
  const SourceManager &SM = PP.getSourceManager();
  StringRef Main = SM.getBufferOrFake(SM.getMainFileID()).getBuffer();
  for (const rules::Adapter &A : Adapters)
    if (!A.Mentions.empty() && Main.contains(A.Mentions))
      Text += A.Text;
  Text = asSystemHeader(Text);
  auto Injector = std::make_unique<AdapterInjector>(CI, std::move(Adapters));
  Opening Start = readOpening(PP);
  if (Start == Opening::GlobalFragment)
    PP.setTokenWatcher(FragmentWatcher{PP, std::exchange(Text, "")});
  else if (Start == Opening::ModuleName)
    Text.insert(0, "module;\n");
  Text += PP.getPredefines();

  if (IntrusiveRefCntPtr<ASTReader> Reader = CI.getASTReader())
    for (serialization::ModuleFile &Loaded : Reader->getModuleManager())
      if (!Loaded.isModule())
        Reader->visitInputFileInfos(
            Loaded, /*IncludeSystem=*/true,
            [&](const serialization::InputFileInfo &Input, bool) {
              Text += Injector->take(inputFileName(Input));
            });
  PP.setPredefines(std::move(Text));
  PP.addPPCallbacks(std::move(Injector));
}

} // namespace tasktrail::plugin

// tasktrail c++ and tasktrail cc: stand in for the compiler, in a build that
// cannot be edited.
//
// Build systems probe a compiler with all manner of commands, so flags are
// added only to a command that compiles or links a file. Clang's own option
// table would say which do, but loading it costs more than many compiles.

#include "cli/Command.h"
#include "cli/Installation.h"
#include "rules/Rules.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;
using namespace tasktrail;

namespace {

/// What a compiler's command line asks for.
struct Request {
  std::vector<std::string> Sources;
  std::optional<std::string> RulesFile;
  std::string Target;
  bool HasLinkerInput = false;
  bool OnlyPreprocesses = false;
  bool StopsBeforeLinking = false;
  bool IsStatic = false;

  void addInput(StringRef Path, StringRef Language);
};

} // namespace

static bool isOneOf(StringRef Word, std::initializer_list<StringRef> Words) {
  return is_contained(Words, Word);
}

/// Only options whose value may name a file, or look like an option, matter.
static bool takesNextWord(StringRef Word) {
  return Word.starts_with("-X") ||
         isOneOf(Word, {"-o", "--output", "-include", "-include-pch",
                        "-imacros", "-ivfsoverlay", "-MF", "-MJ", "-MQ", "-MT",
                        "-T", "-mllvm", "--config", "--serialize-diagnostics"});
}

void Request::addInput(StringRef Path, StringRef Language) {
  StringRef Extension = sys::path::extension(Path);
  bool ByName = Language == "none";
  bool IsHeader = ByName
                      ? isOneOf(Extension, {".h", ".hh", ".hpp", ".hxx", ".H"})
                      : Language.ends_with("-header");
  bool IsForLinker =
      ByName && (isOneOf(Extension, {".o", ".lo", ".obj", ".a", ".so"}) ||
                 sys::path::filename(Path).contains(".so."));
  // A header is precompiled, even with no -c.
  HasLinkerInput |= !IsHeader;
  if (!IsForLinker)
    Sources.push_back(Path.str());
}

static Request readRequest(ArrayRef<const char *> Given) {
  BumpPtrAllocator Storage;
  SmallVector<const char *> Words(Given);
  // The compiler reports a response file that cannot be read.
  consumeError(cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                   .expandResponseFiles(Words));

  Request Asked;
  StringRef Language = "none";
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    if (Word.consume_front("-x"))
      Language = Word.empty() && I + 1 < Words.size() ? Words[++I] : Word;
    else if (Word.consume_front("--target="))
      Asked.Target = Word;
    else if (Word == "-target" && I + 1 < Words.size())
      Asked.Target = Words[++I];
    else if (takesNextWord(Word))
      ++I;
    else if (Word.consume_front("-fplugin-arg-tasktrail-rules="))
      Asked.RulesFile = Word.str();
    else if (isOneOf(Word, {"-E", "-M", "-MM"}))
      Asked.OnlyPreprocesses = true;
    else if (isOneOf(Word, {"-c", "-S", "-r", "-fsyntax-only", "--precompile",
                            "--analyze", "--emit-static-lib"}))
      Asked.StopsBeforeLinking = true;
    else if (isOneOf(Word, {"-static", "--static", "-static-pie"}))
      Asked.IsStatic = true;
    else if (Word.starts_with("-l"))
      Asked.HasLinkerInput = true;
    else if (Word == "-" || (!Word.starts_with("-") && sys::fs::exists(Word) &&
                             !sys::fs::is_directory(Word)))
      Asked.addInput(Word, Language);
  }
  return Asked;
}

static std::vector<std::string> rulesFiles(const Request &Asked) {
  if (Asked.RulesFile)
    return {*Asked.RulesFile};
  std::vector<std::string> Files;
  for (const std::string &Source : Asked.Sources)
    if (std::optional<std::string> File = rules::findRulesFile(Source))
      Files.push_back(*File);
  return Files;
}

static bool wasStartedByCcache() {
  auto Name =
      MemoryBuffer::getFileAsStream("/proc/" + Twine(getppid()) + "/comm");
  return Name && (*Name)->getBuffer() == "ccache\n";
}

static Expected<std::vector<std::string>> addedFlags(const Request &Asked) {
  std::vector<std::string> Flags;
  // The header's folder is among the flags, so preprocessing needs them too.
  if (!Asked.Sources.empty())
    Flags = compileFlags(rulesFiles(Asked));
  if (!Asked.HasLinkerInput || Asked.OnlyPreprocesses ||
      Asked.StopsBeforeLinking)
    return Flags;
  Expected<std::vector<std::string>> Linking =
      linkFlags(Asked.Target, Asked.IsStatic);
  if (!Linking)
    return Linking.takeError();
  append_range(Flags, *Linking);
  return Flags;
}

static Expected<int> launch(const std::string &Compiler,
                            const Arguments &Given) {
  std::vector<const char *> Words;
  for (StringRef Operand : Given.Operands)
    Words.push_back(Operand.data());
  Request Asked = readRequest(Words);

  // Outside this command, ccache never sees the stamp. It caches nothing that
  // fails to preprocess, and runs the command again as it was given.
  if (Asked.OnlyPreprocesses && wasStartedByCcache())
    return usageError("ccache cannot see the rules from outside the launcher; "
                      "set TASKTRAIL_LAUNCHER=ccache instead");

  Expected<std::vector<std::string>> Added = addedFlags(Asked);
  if (!Added)
    return Added.takeError();
  // They go last, so that the build's own -I and -L come first.
  auto Place = find(Words, StringRef("--"));
  for (const std::string &Flag : *Added)
    Place = Words.insert(Place, Flag.c_str()) + 1;

  Words.insert(Words.begin(), Compiler.c_str());
  if (const char *Cache = getenv("TASKTRAIL_LAUNCHER"); Cache && *Cache)
    Words.insert(Words.begin(), Cache);
  Words.push_back(nullptr);
  execvp(Words[0], const_cast<char *const *>(Words.data()));
  return usageError(Twine("cannot run ") + Words[0] + ": " + strerror(errno));
}

static Expected<int> launchCxx(const Arguments &Given) {
  return launch(matchingCompiler(), Given);
}

static Expected<int> launchC(const Arguments &Given) {
  return launch(StringRef(matchingCompiler()).rtrim('+').str(), Given);
}

static const Registered<Command>
    CxxEntry({"c++",
              "[ARGUMENT...]",
              "Run the matching clang++, with the plugin and the runtime",
              "make CXX='tasktrail c++' CC='tasktrail cc'",
              {},
              launchCxx,
              Command::Syntax::Raw});

static const Registered<Command>
    CEntry({"cc",
            "[ARGUMENT...]",
            "Run the matching clang, with the plugin and the runtime",
            "TASKTRAIL_LAUNCHER=ccache make CC='tasktrail cc'",
            {},
            launchC,
            Command::Syntax::Raw});

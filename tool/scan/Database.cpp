// A build's commands name plugins, precompiled headers that may not exist yet,
// and perhaps flags that only GCC knows. All of those are taken out.

#include "scan/Database.h"
#include "rules/Rules.h"
#include "scan/DatabaseFile.h"
#include "clang/Tooling/ArgumentsAdjusters.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <set>

using namespace llvm;
namespace tooling = clang::tooling;

namespace tasktrail::scan {

static std::string absolutePath(StringRef Path, StringRef Folder) {
  SmallString<256> Whole(sys::path::is_absolute(Path) ? "" : Folder);
  sys::path::append(Whole, Path);
  sys::fs::make_absolute(Whole);
  return Whole.str().str();
}

std::string resolvedPath(StringRef Path, StringRef Folder) {
  SmallString<256> Whole(absolutePath(Path, Folder)), Real;
  if (!sys::fs::real_path(Whole, Real))
    return Real.str().str();
  sys::path::remove_dots(Whole, /*remove_dot_dot=*/true);
  return Whole.str().str();
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

std::string shortPath(StringRef Path) {
  static const std::string Here = resolvedPath(".") + "/";
  Path.consume_front(Here);
  return Path.str();
}

static bool isCOrCxx(const tooling::CompileCommand &Command) {
  StringRef Name = sys::path::filename(Command.Filename);
  // CMake's stand-in for a precompiled header adds nothing to its users.
  return !Name.starts_with("cmake_pch.") &&
         is_contained({".c", ".C", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".CPP",
                       ".cppm", ".ixx", ".h", ".hh", ".hpp", ".hxx"},
                      sys::path::extension(Name));
}

static Compilation adjust(const tooling::CompileCommand &Command,
                          StringRef Compiler) {
  Compilation Result{Command.Directory,
                     absolutePath(Command.Filename, Command.Directory),
                     {},
                     std::nullopt};
  ArrayRef<std::string> Rest = Command.CommandLine;
  if (Rest.size() > 1 && sys::path::filename(Rest[0]) == "tasktrail")
    Rest = Rest.drop_front();
  bool IsCxx = sys::path::filename(Rest[0]).contains("++");
  std::vector<std::string> Words = {
      (IsCxx ? Compiler : Compiler.rtrim('+')).str(), "-w"};

  for (size_t I = 1; I < Rest.size(); ++I) {
    StringRef Word = Rest[I];
    StringRef Next = I + 1 < Rest.size() ? StringRef(Rest[I + 1]) : "";
    if (Word.consume_front("-fplugin-arg-tasktrail-rules=")) {
      Result.RulesFile = absolutePath(Word, Command.Directory);
    } else if (Word == "-Xclang" && Next == "-include-pch") {
      // CMake follows this with an -include of the header itself.
      I += 3;
    } else if (Word == "-include-pch") {
      ++I;
      if (StringRef Header = Next.rsplit('.').first;
          sys::fs::exists(absolutePath(Header, Command.Directory)))
        append_range(Words, ArrayRef<std::string>({"-Xclang", "-include",
                                                   "-Xclang", Header.str()}));
    } else if (Word == "-include" && Rest[I - 1] != "-Xclang") {
      // The driver would swap the header for a precompiled one beside it.
      append_range(Words, ArrayRef<std::string>(
                              {"-Xclang", "-include", "-Xclang", Next.str()}));
      ++I;
    } else if (!Word.starts_with("-fplugin") &&
               !Word.starts_with("-save-temps")) {
      Words.push_back(Word.str());
    }
  }
  for (const tooling::ArgumentsAdjuster &Adjust :
       {tooling::getClangStripOutputAdjuster(),
        tooling::getClangStripDependencyFileAdjuster(),
        tooling::getClangSyntaxOnlyAdjuster()})
    Words = Adjust(Words, Command.Filename);
  Result.Words = std::move(Words);
  if (!Result.RulesFile)
    Result.RulesFile = rules::findRulesFile(Result.File);
  return Result;
}

Expected<std::vector<Compilation>>
readDatabase(StringRef Build, ArrayRef<std::string> Paths, StringRef Compiler) {
  SmallString<256> Path(Build);
  if (!sys::fs::is_regular_file(Path))
    sys::path::append(Path, "compile_commands.json");
  if (!sys::fs::exists(Path))
    return createStringError(
        "there is no " + Path +
        "; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and Bear "
        "for any other build");
  std::unique_ptr<tooling::CompilationDatabase> Database;
  if (Error Failed = loadDatabaseFile(Path).moveInto(Database))
    return createStringError(Path + " is not a compilation database: " +
                             toString(std::move(Failed)));
  Database = tooling::expandResponseFiles(std::move(Database),
                                          vfs::getRealFileSystem());

  std::vector<std::string> Wanted;
  for (const std::string &Each : Paths)
    Wanted.push_back(resolvedPath(Each));
  std::vector<Compilation> All;
  std::set<std::vector<std::string>> Seen;
  for (tooling::CompileCommand &Command : Database->getAllCompileCommands()) {
    // A script may give the folder from where it ran, or from the database.
    Command.Directory = absolutePath(
        Command.Directory,
        sys::fs::exists(absolutePath(Command.Filename, Command.Directory))
            ? ""
            : sys::path::parent_path(Path));
    std::string File = resolvedPath(Command.Filename, Command.Directory);
    if (Command.CommandLine.empty() || !isCOrCxx(Command) ||
        (!Wanted.empty() &&
         none_of(Wanted, [&](StringRef P) { return isWithin(File, P); })))
      continue;
    Compilation Adjusted = adjust(Command, Compiler);
    std::vector<std::string> Identity = Adjusted.Words;
    Identity.push_back(File + Adjusted.RulesFile.value_or(""));
    if (Seen.insert(std::move(Identity)).second)
      All.push_back(std::move(Adjusted));
  }
  if (All.empty())
    return createStringError(Path + " has no C or C++ file" +
                             (Paths.empty() ? "" : " at or below " + Paths[0]));
  return All;
}

} // namespace tasktrail::scan

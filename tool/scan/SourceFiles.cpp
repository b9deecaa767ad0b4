#include "scan/SourceFiles.h"
#include "scan/Database.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace tasktrail::scan {

SourceFiles::SourceFiles(const Preprocessor &PP, StringRef WorkingFolder,
                         ArrayRef<std::string> Headers)
    : Sources(PP.getSourceManager()), WorkingFolder(WorkingFolder),
      Headers(Headers) {
  for (const DirectoryLookup &Entry :
       PP.getHeaderSearchInfo().search_dir_range())
    SearchPath.emplace_back(resolvedPath(Entry.getName(), WorkingFolder),
                            Entry.isSystemHeaderDirectory());
  // Deepest first, as the innermost folder around a header says whose it is.
  llvm::sort(SearchPath, std::greater<>());
}

const SourceFiles::FileInfo &SourceFiles::fileOf(SourceLocation Where) {
  FileID ID = Sources.getFileID(Sources.getExpansionLoc(Where));
  auto [Entry, IsNew] = Files.try_emplace(ID);
  FileInfo &Info = Entry->second;
  OptionalFileEntryRef File =
      IsNew ? Sources.getFileEntryRefForID(ID) : std::nullopt;
  if (!File)
    return Info;
  Info.Path = resolvedPath(File->getName(), WorkingFolder);
  auto Folder = llvm::find_if(SearchPath, [&](const auto &Searched) {
    return isWithin(Info.Path, Searched.first);
  });
  Info.IsProject = ID == Sources.getMainFileID() ||
                   Folder == SearchPath.end() || !Folder->second;
  Info.IsRequested = llvm::any_of(
      Headers, [&](StringRef Path) { return isWithin(Info.Path, Path); });
  return Info;
}

Location SourceFiles::locate(SourceLocation Where) {
  return {fileOf(Where).Path, Sources.getExpansionLineNumber(Where),
          Sources.getExpansionColumnNumber(Where)};
}

std::string SourceFiles::placeOf(const Decl *D) {
  Location At = locate(D->getLocation());
  return shortPath(At.File) + ":" + std::to_string(At.Line);
}

} // namespace tasktrail::scan

// Where a place in one compile is, and whose code it is. That goes by the path,
// not by Clang's notion of a system header: CMake marks everything in a
// precompiled header as one.

#ifndef TASKTRAIL_SCAN_SOURCEFILES_H
#define TASKTRAIL_SCAN_SOURCEFILES_H

#include "scan/RuleReport.h"
#include "clang/AST/DeclBase.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace tasktrail::scan {

class SourceFiles {
public:
  /// \p Headers are the paths that the user asked about.
  SourceFiles(const clang::Preprocessor &PP, llvm::StringRef WorkingFolder,
              llvm::ArrayRef<std::string> Headers);

  bool isProject(clang::SourceLocation Where) {
    return fileOf(Where).IsProject;
  }
  /// Whether it is in the project, or in those headers.
  bool isOwn(clang::SourceLocation Where) {
    return isProject(Where) || fileOf(Where).IsRequested;
  }
  Location locate(clang::SourceLocation Where);
  /// As "file:line".
  std::string placeOf(const clang::Decl *D);

private:
  struct FileInfo {
    std::string Path;
    bool IsProject = false;
    bool IsRequested = false;
  };

  const FileInfo &fileOf(clang::SourceLocation Where);

  const clang::SourceManager &Sources;
  llvm::StringRef WorkingFolder;
  llvm::ArrayRef<std::string> Headers;
  /// The folders that are searched for headers, and whether each is a system
  /// one.
  std::vector<std::pair<std::string, bool>> SearchPath;
  std::map<clang::FileID, FileInfo> Files;
};

} // namespace tasktrail::scan

#endif

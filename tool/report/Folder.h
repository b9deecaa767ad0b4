// The folder that a report is written to.
//
// A report is index.html and files/. Both are built in a draft folder inside,
// and replace an earlier report's only when all is written. Nothing else in the
// folder is touched.

#ifndef TASKTRAIL_REPORT_FOLDER_H
#define TASKTRAIL_REPORT_FOLDER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <filesystem>
#include <fstream>

namespace tasktrail::report {

class Folder {
public:
  explicit Folder(llvm::StringRef Path);
  Folder(const Folder &) = delete;
  Folder &operator=(const Folder &) = delete;
  /// Removes the draft, and the folder too if it was made for nothing.
  ~Folder();

  /// Refuses a folder that is neither empty nor an earlier report.
  llvm::Error open();
  /// The path must be a safe one. A failure is reported by commit.
  void append(const std::string &RelativePath, llvm::StringRef Bytes);
  llvm::Error commit();

private:
  void closeFile();
  llvm::Error failure() const;

  std::filesystem::path Root, Draft;
  bool MadeRoot = false, MadeDraft = false;
  /// The file last appended to.
  std::string OpenPath;
  std::ofstream OpenFile;
  std::error_code Failed;
};

} // namespace tasktrail::report

#endif

// Uses std::filesystem, whose remove_all does not follow a symbolic link.

#include "report/Folder.h"
#include "reader/Input.h"
#include "report/Page.h"

using namespace llvm;
namespace fs = std::filesystem;

namespace tasktrail::report {

static bool isReportPage(const fs::path &Path) {
  std::error_code Unreadable;
  if (!fs::is_regular_file(Path, Unreadable))
    return false;
  std::string Start(PageOpening.size(), '\0');
  std::ifstream(Path, std::ios::binary).read(Start.data(), PageOpening.size());
  return Start == PageOpening;
}

Folder::Folder(StringRef Path)
    : Root(Path.str()), Draft(Root / ".tasktrail-draft") {}

Folder::~Folder() {
  std::error_code Ignored;
  if (MadeDraft)
    fs::remove_all(Draft, Ignored);
  if (MadeRoot)
    fs::remove(Root, Ignored);
}

Error Folder::failure() const {
  return Failed ? fileError(Root.string(), Failed.message()) : Error::success();
}

Error Folder::open() {
  MadeRoot = fs::create_directories(Root, Failed);
  if (Failed)
    return failure();
  if (!isReportPage(Root / "index.html"))
    for (fs::directory_iterator Entry(Root, Failed), End;
         !Failed && Entry != End; Entry.increment(Failed))
      if (Entry->path().filename() != Draft.filename())
        return fileError(Root.string(),
                         "this folder is not empty and is not an earlier "
                         "report; name a new one with -o");
  // An interrupted run may have left its draft.
  if (!Failed)
    fs::remove_all(Draft, Failed);
  if (!Failed)
    MadeDraft = fs::create_directory(Draft, Failed);
  return failure();
}

void Folder::closeFile() {
  if (OpenPath.empty())
    return;
  OpenPath.clear();
  OpenFile.close();
  if (!OpenFile && !Failed)
    Failed = errnoAsErrorCode();
}

void Folder::append(const std::string &RelativePath, StringRef Bytes) {
  if (RelativePath != OpenPath) {
    closeFile();
    if (!Failed)
      fs::create_directories((Draft / RelativePath).parent_path(), Failed);
    if (Failed)
      return;
    OpenPath = RelativePath;
    OpenFile.open(Draft / RelativePath, std::ios::binary | std::ios::app);
  }
  if (!OpenFile.write(Bytes.data(), std::streamsize(Bytes.size())) && !Failed)
    Failed = errnoAsErrorCode();
}

Error Folder::commit() {
  closeFile();
  // The page goes first, since it is what marks the folder as a report.
  if (!Failed)
    fs::rename(Draft / "index.html", Root / "index.html", Failed);
  if (!Failed)
    fs::remove_all(Root / "files", Failed);
  if (!Failed && fs::exists(Draft / "files", Failed))
    fs::rename(Draft / "files", Root / "files", Failed);
  return failure();
}

} // namespace tasktrail::report

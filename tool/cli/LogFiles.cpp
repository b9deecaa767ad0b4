// A run that is still going may have logs in its drop folder too.

#include "cli/LogFiles.h"
#include "internal/log_folder.h"
#include "reader/native/ChunkFile.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace tasktrail;

static bool isNamedAsLog(StringRef Path) {
  if (!Path.consume_back(".gz"))
    Path.consume_back(".zst");
  return Path.ends_with(format::FileExtension);
}

Expected<bool> tasktrail::isLogFile(StringRef Path) {
  Expected<std::unique_ptr<Input>> Opened = Input::open(Path);
  if (!Opened)
    return Opened.takeError();
  char Start[sizeof(format::FileHeader) + format::ChunkAlignment];
  return sys::fs::is_regular_file(Path) &&
         native::startsLikeLog(
             {Start, (*Opened)->read(0, Start, sizeof(Start))});
}

Expected<std::vector<std::string>> tasktrail::listLogFiles(StringRef Folder,
                                                           bool FollowLinks) {
  std::vector<std::string> Paths;
  std::error_code Failed;
  for (const std::string &Each :
       {(Folder + "/" + DropFolderPath).str(), Folder.str()}) {
    Failed.clear();
    for (sys::fs::directory_iterator Entry(Each, Failed), End;
         !Failed && Entry != End; Entry.increment(Failed)) {
      if (!isNamedAsLog(Entry->path()) ||
          sys::fs::get_file_type(Entry->path(),
                                 FollowLinks && Each == Folder) !=
              sys::fs::file_type::regular_file)
        continue;
      Expected<bool> Wanted = isLogFile(Entry->path());
      if (!Wanted)
        return Wanted.takeError();
      if (*Wanted)
        Paths.push_back(Entry->path());
    }
  }
  if (Failed)
    return fileError(Folder, Failed.message());
  sort(Paths);
  return Paths;
}

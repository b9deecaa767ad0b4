// Leaves the log's folder out of messages, so that a moved log gives the same
// report.

#include "report/Problems.h"
#include "analysis/Display.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tasktrail::report {

Problems::Problems(Sink &Records, StringRef LogPath) {
  StringRef Folder = sys::fs::is_directory(LogPath)
                         ? LogPath
                         : sys::path::parent_path(LogPath);
  Records.watch<records::Problem>(
      [this,
       Prefix = Folder.rtrim('/').str() + "/"](const records::Problem &Given) {
        StringRef Detail = Given.Detail;
        Detail.consume_front(Prefix);
        Tally &Seen = ByName[std::string(Given.Name)];
        Seen.Count += Given.Count;
        Seen.Found.addLine(excerpt(Detail));
      });
}

Presentation Problems::take() {
  Presentation Result;
  for (auto &[Name, Seen] : ByName) {
    Seen.Found.Headline = Name == "parser_failed"
                              ? counted(Seen.Count, "parser") + " failed"
                              : "The log is incomplete or damaged: " + Name +
                                    " ×" + displayCount(int64_t(Seen.Count));
    Result.IsDamaged |= Name != "parser_failed";
    Result.Findings.push_back(std::move(Seen.Found));
  }
  return Result;
}

} // namespace tasktrail::report

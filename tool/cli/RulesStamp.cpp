// Hashes contents and relative paths only, so that checkouts share a cache.

#include "cli/RulesStamp.h"
#include "cli/Installation.h"
#include "rules/Rules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <filesystem>

using namespace llvm;
using namespace tasktrail;

/// Ignores a file that cannot be read: the plugin will report it.
static std::string hashOfFile(const std::string &Path) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  return Buffer ? utohexstr(xxh3_64bits((*Buffer)->getBuffer())) : "";
}

std::string tasktrail::stampFlag(ArrayRef<std::string> RulesFiles) {
  // The loader holds a digest of the plugin, presets and adapters included.
  std::string Text = hashOfFile(installedPath("lib/tasktrail.so"));
  for (const std::string &Path : RulesFiles) {
    std::error_code Unknown;
    Text += " " + std::filesystem::proximate(Path, Unknown).string() + " " +
            hashOfFile(Path);
  }
  return "-fplugin-arg-tasktrail-stamp=" + utohexstr(xxh3_64bits(Text));
}

std::vector<std::string> tasktrail::nearbyRulesFiles() {
  // A Makefile may ask for the flags once for every compile.
  constexpr int EntryLimit = 5000;

  std::vector<std::string> Found;
  if (std::optional<std::string> Above = rules::findRulesFile("source"))
    Found.push_back(*Above);

  std::deque<std::string> Folders = {"."};
  for (int Seen = 0; !Folders.empty() && Seen < EntryLimit;
       Folders.pop_front()) {
    std::error_code Failed;
    sys::fs::directory_iterator Entry(Folders.front(), Failed,
                                      /*follow_symlinks=*/false);
    for (; !Failed && Entry != sys::fs::directory_iterator() &&
           ++Seen < EntryLimit;
         Entry.increment(Failed)) {
      if (Entry->type() != sys::fs::file_type::directory_file ||
          sys::path::filename(Entry->path()).starts_with("."))
        continue;
      Folders.push_back(Entry->path());
      if (std::string Rules = Entry->path() + "/.tasktrail";
          sys::fs::exists(Rules))
        Found.push_back(Rules);
    }
  }
  llvm::sort(Found);
  return Found;
}

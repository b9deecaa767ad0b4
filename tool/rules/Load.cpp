// Finds and reads the rules that apply to a source file.

#include "rules/Embedded.h"
#include "rules/Rules.h"
#include "support/Text.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tasktrail::rules {

std::optional<std::string> findRulesFile(StringRef SourceFile) {
  SmallString<256> Absolute(SourceFile);
  sys::fs::make_absolute(Absolute);
  sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  for (StringRef Folder = sys::path::parent_path(Absolute); !Folder.empty();
       Folder = sys::path::parent_path(Folder)) {
    SmallString<256> Candidate(Folder);
    sys::path::append(Candidate, ".tasktrail");
    if (sys::fs::exists(Candidate) && !sys::fs::is_directory(Candidate))
      return Candidate.str().str();
  }
  return std::nullopt;
}

/// Undoes what editors and web pages do to text: other line ends, and no-break
/// or zero-width spaces, which YAML would take for part of a word.
static std::string plainText(StringRef File) {
  std::string Decoded = decodeText(File);
  StringRef Bytes = Decoded;
  std::string Text;
  while (!Bytes.empty()) {
    if (Bytes.consume_front("\r\n") || Bytes.consume_front("\r")) {
      Text += '\n';
    } else if (Bytes.consume_front("\xc2\xa0")) {
      Text += ' ';
    } else if (!Bytes.consume_front("\xe2\x80\x8b") &&
               !Bytes.consume_front("\xef\xbb\xbf")) {
      Text += Bytes.front();
      Bytes = Bytes.drop_front();
    }
  }
  // LLVM's parser misreads a last "..." that no line end follows.
  return Text + "\n";
}

/// The key is sought as text, as its purpose is to save reading the preset.
static bool isOnlyForCXX(const EmbeddedFile &Preset) {
  return Preset.Text.contains("\nonly-cxx: true\n");
}

void loadRules(const std::optional<std::string> &Path, bool ForCXX,
               RuleSet &Set) {
  if (Path) {
    if (auto Buffer = MemoryBuffer::getFile(*Path)) {
      parseRules({*Path, plainText((*Buffer)->getBuffer())}, Set);
    } else {
      Set.Faults.push_back(
          {{&Set.Sources.emplace_back(Source{*Path, ""})},
           "cannot read the rules file: " + Buffer.getError().message()});
    }
  }
  std::vector<std::string> Wanted =
      Set.Presets.value_or(std::vector<std::string>{"default"});
  auto IsWanted = [&](StringRef Name) {
    return is_contained(Wanted, Name) ||
           (is_contained(Wanted, "default") && Name != "locks");
  };
  for (const EmbeddedFile &Preset : presetFiles())
    if (IsWanted(Preset.Name) && (ForCXX || !isOnlyForCXX(Preset)))
      readPreset(Preset, Set);
}

} // namespace tasktrail::rules

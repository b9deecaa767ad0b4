// Finds and reads the rules that apply to a source file.

#include "rules/Embedded.h"
#include "rules/Rules.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ConvertUTF.h"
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

/// Undoes what editors do to text: byte order marks, UTF-16, other line ends
/// and no-break spaces, which YAML would take for part of a word.
static std::string plainText(StringRef Bytes) {
  std::string Decoded;
  ArrayRef<char> Raw(Bytes.data(), Bytes.size());
  if (hasUTF16ByteOrderMark(Raw) && convertUTF16ToUTF8String(Raw, Decoded))
    Bytes = Decoded;
  Bytes.consume_front("\xef\xbb\xbf");

  std::string Text;
  while (!Bytes.empty()) {
    if (Bytes.consume_front("\r\n") || Bytes.consume_front("\r")) {
      Text += '\n';
    } else if (Bytes.consume_front("\xc2\xa0")) {
      Text += ' ';
    } else {
      Text += Bytes.front();
      Bytes = Bytes.drop_front();
    }
  }
  // LLVM's parser misreads a last "..." that no line end follows.
  return Text + "\n";
}

void loadRules(const std::optional<std::string> &Path, RuleSet &Set) {
  if (Path) {
    if (auto Buffer = MemoryBuffer::getFile(*Path)) {
      parseRules({*Path, plainText((*Buffer)->getBuffer())}, Set);
    } else {
      Set.Faults.push_back(
          {{&Set.Sources.emplace_back(Source{*Path, ""})},
           "cannot read the rules file: " + Buffer.getError().message()});
    }
  }
  for (const EmbeddedFile &Preset : presetFiles())
    if (!Set.Presets || is_contained(*Set.Presets, Preset.Name))
      parseRules({"<preset " + Preset.Name.str() + ">", Preset.Text.str(),
                  /*IsPreset=*/true},
                 Set);
}

} // namespace tasktrail::rules

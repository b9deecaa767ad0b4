// Clang reads the file as YAML. That forgives a trailing comma and a file name
// that is not UTF-8, but it misreads JSON's surrogate pairs, refuses keys of a
// script's own, and keeps the start of a file that is cut short. So LLVM's JSON
// parser goes first, and has the last word on a file that is not YAML either.

#include "scan/DatabaseFile.h"
#include "support/Text.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace tasktrail::scan {

/// Writes the entries again, with no escapes and no keys that Clang cannot
/// read.
static Expected<std::string> plainJson(json::Value &Root) {
  json::Array *Entries = Root.getAsArray();
  if (!Entries)
    return createStringError("expected a list of entries, in [ and ]");
  for (auto [Index, Entry] : enumerate(*Entries)) {
    json::Object *Given = Entry.getAsObject();
    json::Object Known;
    for (StringRef Key : {"directory", "file", "command", "arguments"})
      if (json::Value *Found = Given ? Given->get(Key) : nullptr;
          Found && !Found->getAsNull())
        Known[Key] = std::move(*Found);
    if (!Known.getString("directory") || !Known.getString("file") ||
        !(Known.getString("command") || Known.getArray("arguments")))
      return createStringError(
          "entry " + Twine(Index + 1) +
          R"( needs "directory", "file", and "command" or a list of "arguments")");
    Entry = std::move(Known);
  }
  std::string Text;
  raw_string_ostream(Text) << Root;
  return Text;
}

/// Whether the node has no quotes that YAML would take for part of a word.
static bool hasStraightQuotes(yaml::Node *At, unsigned Depth = 0) {
  // Nothing in a database is nested deeper than an entry's arguments.
  if (!At || Depth > 3)
    return false;
  bool Straight = true;
  if (auto *Scalar = dyn_cast<yaml::ScalarNode>(At))
    Straight = !startsWithCurlyQuote(Scalar->getRawValue());
  else if (auto *List = dyn_cast<yaml::SequenceNode>(At))
    for (yaml::Node &Item : *List)
      Straight &= hasStraightQuotes(&Item, Depth + 1);
  else if (auto *Map = dyn_cast<yaml::MappingNode>(At))
    for (yaml::KeyValueNode &Pair : *Map) {
      Straight &= hasStraightQuotes(Pair.getKey(), Depth + 1);
      Straight &= hasStraightQuotes(Pair.getValue(), Depth + 1);
    }
  return Straight;
}

static bool isOneYamlList(StringRef Text) {
  SourceMgr Quiet;
  Quiet.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Stream(Text, Quiet);
  yaml::document_iterator First = Stream.begin();
  return isa_and_nonnull<yaml::SequenceNode>(First->getRoot()) &&
         hasStraightQuotes(First->getRoot()) && ++First == Stream.end() &&
         !Stream.failed();
}

Expected<std::unique_ptr<tooling::CompilationDatabase>>
loadDatabaseFile(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  std::string Text = decodeText((*Buffer)->getBuffer());
  if (StringRef(Text).trim().empty())
    return createStringError("it is empty");
  if (Expected<json::Value> Root = json::parse(Text)) {
    if (Error Failed = plainJson(*Root).moveInto(Text))
      return std::move(Failed);
  } else if (std::string Fault = toString(Root.takeError());
             !isOneYamlList(Text)) {
    bool Curly = StringRef(Text).contains("“") || StringRef(Text).contains("”");
    return createStringError(Fault + (Curly ? "; it has curly quotes" : ""));
  }
  std::string Problem;
  if (auto Database = tooling::JSONCompilationDatabase::loadFromBuffer(
          Text, Problem, tooling::JSONCommandLineSyntax::Gnu))
    return std::move(Database);
  return createStringError(Problem);
}

} // namespace tasktrail::scan

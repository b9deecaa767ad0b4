// An artifact's file is named by its number, with a hint of its name. It always
// ends in .txt or .json, so that no browser takes the user's text for a page.

#include "report/sections/Attachments.h"
#include "report/sections/Part.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tasktrail::report {

static std::string fileNameOf(const records::Artifact &Artifact,
                              uint64_t Number) {
  std::string Hint(Artifact.Name.substr(0, 60));
  std::replace_if(Hint.begin(), Hint.end(), std::not_fn(isAlnum), '_');
  return std::to_string(Number) + "-" + Hint +
         (Artifact.Encoding == "json" ? ".json" : ".txt");
}

bool Attachments::hasRoom() {
  constexpr uint64_t Most = 50000;
  return ++Total <= Most;
}

void Attachments::start(ParserContext &Context, std::string ParserName) {
  Context.on<records::Artifact>([this, &Context, Name = std::move(ParserName)](
                                    const records::Artifact &Artifact) {
    if (!hasRoom())
      return;
    std::string FileName = fileNameOf(Artifact, Total);
    Context.emit(File{FileName, std::string(Artifact.Payload)});
    add(Artifact, link(excerpt(Artifact.Name), pathOfFile(Name, FileName)),
        Artifact.Payload.size(), Artifact.Cut);
  });
  Context.on<records::Link>([this](const records::Link &Link) {
    if (hasRoom())
      add(Link, webLink(excerpt(Link.Name), Link.Url), std::nullopt, false);
  });
}

void Attachments::add(const records::Record &At, Value::Map Link,
                      std::optional<uint64_t> Bytes, bool Cut) {
  List.add({Link, At.Job, processName(*At.Proc), At.TimeNs, Bytes,
            Cut     ? "damaged"
            : Bytes ? "whole"
                    : "link"});
  if (!At.Job)
    return;
  Link.emplace_back("note", !Bytes ? "link"
                                   : counted(*Bytes, "byte") +
                                         (Cut ? ", cut or damaged" : ""));
  ByJob[At.Job].emplace_back(std::move(Link));
}

Value Attachments::takeBlockOf(const records::JobRef *Job) {
  if (!has(Job))
    return {};
  return Block("links", "Artifacts").set("links", std::move(ByJob[Job])).take();
}

Block Attachments::takeList() {
  uint64_t Shown = List.size();
  Block Result = List.take("");
  Result.showing(Shown, Total, "artifacts and links",
                 "the first; `tasktrail export --to=jsonl` has them all");
  return Result;
}

} // namespace tasktrail::report

// A log's artifacts and links, for the jobs they belong to and as one list.
//
// An artifact's file is named by its number, with a hint of its name. It always
// ends in .txt or .json, so that no browser takes the user's text for a page.

#include "report/sections/Part.h"
#include "report/sections/StoredTable.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tasktrail::report {
namespace {

/// Each is a file, and they are all in one folder.
constexpr uint64_t MostArtifacts = 50000;

std::string fileNameOf(const records::Artifact &Artifact, uint64_t Number) {
  std::string Hint(Artifact.Name.substr(0, 60));
  std::replace_if(Hint.begin(), Hint.end(), std::not_fn(isAlnum), '_');
  return std::to_string(Number) + "-" + Hint +
         (Artifact.Encoding == "json" ? ".json" : ".txt");
}

class AttachmentsPart final : public Part {
public:
  using Part::Part;
  /// Users know the folder of artifacts as files/jobs.
  std::string name() const override { return "jobs"; }

  void start(ParserContext &Context) override {
    Context.on<records::Artifact>(
        [this, &Context](const records::Artifact &Artifact) {
          if (++Artifacts > MostArtifacts)
            return;
          std::string FileName = fileNameOf(Artifact, Rows.size() + 1);
          Context.emit(File{FileName, std::string(Artifact.Payload)});
          add(Artifact, Artifact.Name, pathOfFile(name(), FileName),
              Artifact.Payload.size(), Artifact.Cut ? "damaged" : "whole");
        });
    Context.on<records::Link>([this](const records::Link &Link) {
      if (isWebAddress(Link.Url))
        add(Link, Link.Name.empty() ? Link.Url : Link.Name, Link.Url, {},
            "link");
      else
        add(Link, refusedLink(Link.Name), {}, {}, "link");
    });
  }

private:
  void add(const records::Record &At, std::string_view Name,
           std::optional<std::string_view> Address,
           std::optional<uint64_t> Bytes, const char *State) {
    Rows.add(jobOf(At), Rows.size(), Name.empty() ? "(no name)" : Name, Address,
             shortJobName(At), Stored.share(At.Proc), taskField(At), At.TimeNs,
             Bytes, State);
  }

  void present() override {
    if (!Rows.size())
      return;
    Block Table = writeTable(Rows, {{"Name", Cell::Link, "name"},
                                    {"Job", Cell::Job, "job_name"},
                                    {"Process", Cell::Text, "process_name"},
                                    {"Task", Cell::Id, "task"},
                                    {"At", Cell::Duration, "time"},
                                    {"Bytes", Cell::Count, "bytes"},
                                    {"State", Cell::State, "state"}});
    Table.showing(MostArtifacts, Artifacts, "artifacts",
                  "the first in the log; `tasktrail report --job=NAME` has "
                  "those of one job");
    show({"Artifacts", 80}, Table);
    show(jobPage(70), Table.titled("Artifacts"));
  }

  Store Rows{Stored,
             "artifacts",
             {"process job number name href job_name process_name task time "
              "bytes state",
              2}};
  uint64_t Artifacts = 0;
};

const Registered<PartEntry> Entry({"jobs", makePart<AttachmentsPart>});

} // namespace
} // namespace tasktrail::report

// Gives each kind of TORCH_TRACE record its meaning.
//
// Every record is delivered as it was written, as an Other. A payload is also
// an Artifact, and a kind with no meaning here is also an Event, so kinds that
// PyTorch adds later need no change.

#include "reader/torch/Translator.h"
#include "reader/torch/Metrics.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace tasktrail::torch {
namespace {

constexpr std::string_view EnvelopeKeys[] = {
    "rank",  "compiled_autograd_id", "frame_id", "frame_compile_id", "attempt",
    "stack", "has_payload"};

class PythonStack final : public records::Stack {
public:
  const std::vector<records::Site> &frames() const override { return Frames; }
  std::vector<records::Site> Frames;
};

uint32_t lineOf(Json Object, std::string_view Name) {
  return std::min<uint64_t>(field<uint64_t>(Object, Name).value_or(0),
                            UINT32_MAX);
}

} // namespace

Translator::Translator(Sink &Into, StringRef Path,
                       const SurveyedProcess &Writer)
    : Into(Into), Proc(begin(Path, Writer)), Jobs(Into, Proc), OpenPhases(Into),
      Others(Into.channel<records::Other>()),
      Events(Into.channel<records::Event>()),
      Artifacts(Into.channel<records::Artifact>()),
      WantsStacks(Into.channel<CompileStart>() ||
                  Into.channel<records::Compile>()) {}

const records::Process &Translator::begin(StringRef Path,
                                          const SurveyedProcess &Writer) {
  records::Process Described;
  Described.Pid = Writer.Writer <= HighestPid ? Writer.Writer : 0;
  Described.Rank = Writer.Rank;
  Described.Path = Into.save(Path);
  Described.Format = FormatName;
  Described.StartUnixNs = Dates.unixNs(Writer.Start.value_or(Stamp()));
  return Into.beginProcess(std::move(Described));
}

void Translator::complain(const Entry &At, std::string_view Name,
                          const Twine &Cause) {
  std::string Place = std::string(Proc.Path) + ":";
  if (At.Cut)
    Into.problem(&Proc, "truncated",
                 Place + Twine(At.Line) + ": the log ends inside this record");
  else
    Into.problem(&Proc, Name, Place + Twine(At.Line) + ": " + Cause);
}

uint32_t Translator::threadOf(uint64_t Writer) {
  return Writer <= HighestPid
             ? Writer
             : Threads.try_emplace(Writer, Threads.size() + 1).first->second;
}

std::string_view Translator::keep(std::string_view Text) {
  auto Found = Kept.find(Text);
  return Found != Kept.end() ? *Found : *Kept.insert(Into.save(Text)).first;
}

std::optional<Translator::Envelope> Translator::open(Entry &Next) {
  if (Next.Json.empty()) {
    complain(Next, "bad_header",
             "the text before this record's JSON is damaged");
    return std::nullopt;
  }
  Json Root;
  if (simdjson::error_code Failed = RecordParser.parse(Next.Json).get(Root)) {
    complain(Next, "bad_json",
             Twine("the record is not JSON: ") +
                 simdjson::error_message(Failed));
    return std::nullopt;
  }

  Envelope Record;
  Record.Proc = &Proc;
  Record.TimeNs =
      std::max(Dates.unixNs(Next.Time), Proc.StartUnixNs) - Proc.StartUnixNs;
  Record.Thread = threadOf(Next.Writer);
  Record.Owner = Jobs.jobOf(Root, Record.TimeNs, Record.Thread);
  if (Record.Owner) {
    Record.Job = Record.Owner->Ref;
    Record.Task = Record.Job->Task;
  }
  // PyTorch also logs a stack by itself.
  Record.Kind = "stack";
  Record.Body = Root;
  simdjson::dom::object Fields = Root.get_object().value_unsafe();
  for (auto [Key, Body] : Fields)
    if (!is_contained(EnvelopeKeys, Key) &&
        (Record.Kind == "stack" || Record.Body.is_null())) {
      Record.Kind = Key;
      Record.Body = Body;
    }

  if (auto Checksum = field<std::string_view>(Root, "has_payload")) {
    Record.Cut = !verifyPayload(Next.Payload, *Checksum);
    Record.Payload = Next.Payload.str();
    if (Record.Cut)
      complain(Next, "bad_checksum",
               "the payload of this " + Twine(Record.Kind) +
                   " does not match its checksum: it was edited or cut");
  }
  return Record;
}

void Translator::add(Entry &Next) {
  std::optional<Envelope> Record = open(Next);
  if (!Record)
    return;
  ++Totals.Records;
  Totals.EndNs = std::max(Totals.EndNs, Record->TimeNs);
  std::string_view Kind = Record->Kind;
  if (Others)
    Others({*Record, Kind, StringRef(Next.Json).rtrim(),
            Record->Payload.value_or("")});

  if (Kind == "str")
    addString(*Record);
  else if (Kind == "dynamo_start")
    addStart(*Record);
  else if (std::string_view Engine = engineOfMetrics(Kind); !Engine.empty())
    addMetrics(*Record, Engine);
  else if (Kind == ChromeEventName)
    addChromeEvent(*Record, Next);
  else if (Kind == "link")
    Into.channel<records::Link>()({*Record, textField(Record->Body, "name"),
                                   textField(Record->Body, "url")});
  else if (Record->Payload)
    addArtifact(*Record);
  else if (Events)
    Events({*Record, Kind, simdjson::minify(Record->Body), Record->Thread});
}

void Translator::addString(const Envelope &Record) {
  std::string_view Text;
  uint64_t Number;
  if (!Record.Body.at(0).get(Text) && !Record.Body.at(1).get(Number))
    Strings[Number] = keep(Text);
}

records::Site Translator::siteOf(Json Frame) {
  records::Site At;
  At.Line = lineOf(Frame, "line");
  At.Function = keep(textField(Frame, "name"));
  if (auto Number = field<uint64_t>(Frame, "filename"))
    At.File = Strings[*Number];
  else
    At.File = keep(textField(Frame, "filename"));
  return At;
}

void Translator::addStart(const Envelope &Record) {
  CompileJob *Job = Record.Owner;
  if (Job)
    Job->OpenSinceNs = Record.TimeNs;
  auto Frames = field<simdjson::dom::array>(Record.Body, "stack");
  if (!Frames || !Frames->size())
    return;
  if (Job && !Job->At)
    Job->At = &Into.make<records::Site>(
        siteOf(Frames->at(Frames->size() - 1).value_unsafe()));
  if (!WantsStacks)
    return;
  auto &Callers = Into.make<PythonStack>();
  for (Json Frame : *Frames)
    Callers.Frames.push_back(siteOf(Frame));
  std::reverse(Callers.Frames.begin(), Callers.Frames.end());
  if (Job)
    Job->Callers = &Callers;
  Into.channel<CompileStart>()({Record, &Callers});
}

void Translator::addMetrics(const Envelope &Record, std::string_view Engine) {
  CompileJob *Job = Record.Owner;
  ++Totals.Compiles;
  records::Compile Compile;
  static_cast<records::Record &>(Compile) = Record;
  Compile.Engine = Engine;
  Compile.Label = field<std::string_view>(Record.Body, "co_name");
  Compile.Thread = Record.Thread;
  // Only Dynamo's own record answers a dynamo_start.
  std::optional<uint64_t> StartNs;
  if (Job && Engine == "dynamo")
    StartNs = std::exchange(Job->OpenSinceNs, std::nullopt);
  Compile.WallNs = Compile.SpanNs =
      compileNs(Record.Body)
          .value_or(Record.TimeNs -
                    std::min(Record.TimeNs, StartNs.value_or(UINT64_MAX)));
  Compile.TimeNs -= std::min(Compile.TimeNs, Compile.WallNs);
  if (auto File = field<std::string_view>(Record.Body, "co_filename")) {
    records::Site At;
    At.File = keep(*File);
    At.Line = lineOf(Record.Body, "co_firstlineno");
    At.Function = keep(Compile.Label.value_or(""));
    Compile.At = &Into.make<records::Site>(At);
  } else if (Job && Job->At && !Compile.Label) {
    // Backward compiles and autotuning do not repeat the function's name.
    Compile.At = Job->At;
    Compile.Label = Job->At->Function;
  }
  std::string Failure = failureOf(Record.Body);
  Compile.Failure = Failure;
  if (Job) {
    Compile.Recompile = Job->Recompile;
    Compile.Callers = Job->Callers;
    Job->At = Compile.At ? Compile.At : Job->At;
    Job->Compiles.push_back({Compile.TimeNs, Compile.WallNs, Compile.Thread});
  } else {
    Unattributed.CompileNs += Compile.WallNs;
  }
  Into.channel<records::Compile>()(Compile);
}

void Translator::addChromeEvent(const Envelope &Record, const Entry &From) {
  std::string_view Text = Record.Payload.value_or("");
  Json Event;
  bool Valid = !PayloadParser.parse(Text).get(Event);
  if (!Valid && !Record.Cut)
    complain(From, "bad_json", "the payload of this event is not JSON");
  std::string Data = Valid && Events ? simdjson::minify(Event) : "";
  records::Event Logged{Record, Record.Kind, Valid ? Data : Text, Record.Thread,
                        Record.Cut || !Valid};
  Events(Logged);
  if (Valid)
    OpenPhases.add(Event, Logged);
}

void Translator::addArtifact(const Envelope &Record) {
  if (!Artifacts)
    return;
  std::string Name(textField(Record.Body, "name"));
  if (Record.Kind != "artifact" || Name.empty())
    Name = std::string(Record.Kind) + (Name.empty() ? "" : " ") + Name;
  std::string_view Encoding = Record.Kind == "dynamo_guards"
                                  ? "json"
                                  : textField(Record.Body, "encoding");
  Artifacts({Record, Name, Record.Payload.value_or(""), Encoding, Record.Cut});
}

void Translator::finish() {
  OpenPhases.finish(Totals.EndNs);
  Jobs.finish();
  Totals.Proc = Unattributed.Proc = &Proc;
  if (Unattributed.CompileNs)
    Into.channel<records::StageTotals>()(Unattributed);
  Totals.Tasks = Totals.Jobs = Jobs.size();
  Into.channel<records::Census>()(Totals);
}

} // namespace tasktrail::torch

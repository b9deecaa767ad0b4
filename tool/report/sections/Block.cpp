// Builds blocks, and the phrases that several parts of the report use.

#include "report/sections/Block.h"
#include "analysis/Display.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tasktrail::report {

Block::Block(const char *Type, std::string_view Title)
    : Fields{{"type", Type}} {
  if (!Title.empty())
    titled(Title);
}

Block &Block::set(const char *Name, Value Content) {
  Fields.emplace_back(Name, std::move(Content));
  return *this;
}

Block &Block::showing(uint64_t Shown, uint64_t Total, const std::string &Things,
                      const std::string &Rest) {
  if (Shown >= Total)
    return *this;
  return set("left_out", "Showing " + displayCount(int64_t(Shown)) + " of " +
                             displayCount(int64_t(Total)) + " " + Things +
                             ": " + Rest + ".");
}

const char *nameOf(Cell Kind) {
  constexpr const char *Names[] = {"text",  "code",     "state",     "number",
                                   "count", "duration", "percent",   "ratio",
                                   "heat",  "bars",     "histogram", "id",
                                   "job",   "link",     "lines"};
  return Names[unsigned(Kind)];
}

static Value::Map fieldsOf(const Heading &Column) {
  Value::Map Fields{{"name", Column.Name}, {"kind", nameOf(Column.Kind)}};
  if (!Column.Field.empty())
    Fields.emplace_back("field", Column.Field);
  if (!Column.LinkPrefix.empty())
    Fields.emplace_back("prefix", Column.LinkPrefix);
  return Fields;
}

Value describe(const std::vector<Heading> &Headings) {
  Value::List Columns;
  for (const Heading &Each : Headings)
    Columns.emplace_back(fieldsOf(Each));
  return Columns;
}

Block TableBuilder::take(std::string_view Title) {
  Block Table("table", Title);
  Table.set("columns", describe(Headings)).set("rows", std::move(Rows));
  return Table;
}

Value figure(const Heading &Name, Value Amount) {
  Value::Map Fields = fieldsOf(Name);
  Fields.emplace_back("value", std::move(Amount));
  return Fields;
}

Block record(const char *Of, const std::vector<Heading> &Headings) {
  return Block("record", "").set("of", Of).set("columns", describe(Headings));
}

Value bars(uint64_t RunNs, uint64_t CompileNs, uint64_t CompileWaitNs,
           uint64_t BlockedNs) {
  return Value::List{RunNs, CompileNs, CompileWaitNs, BlockedNs};
}

Value::Map link(std::string_view Text, std::string_view Address,
                std::string Note) {
  Value::Map Fields{{"text", Text.empty() ? Address : Text}, {"href", Address}};
  if (!Note.empty())
    Fields.emplace_back("note", std::move(Note));
  return Fields;
}

/// Browsers skip spaces and control characters to find a scheme, so this lists
/// what is allowed and not what is dangerous.
bool isWebAddress(std::string_view Url) {
  return StringRef(Url).starts_with_insensitive("https://") ||
         StringRef(Url).starts_with_insensitive("http://");
}

std::string refusedLink(std::string_view Text) {
  return std::string(Text) + " (refused: not an http or https address)";
}

static std::string percentEncoded(std::string_view Text) {
  std::string Encoded;
  for (char C : Text)
    Encoded += isAlnum(C) ? std::string(1, C) : "%" + toHex(StringRef(&C, 1));
  return Encoded;
}

std::string addressOf(std::string_view SectionTitle) {
  return "#" + percentEncoded(StringRef(SectionTitle).lower());
}

std::string addressOf(std::string_view SectionTitle, std::string_view Query) {
  return addressOf(SectionTitle) + "?q=" + percentEncoded(Query);
}

std::string addressOf(records::Id Task) { return "#jobs/" + Task.str(); }

Value jobLink(const records::JobRef *Job) {
  return Job ? Value(link(Job->Name, addressOf(Job->Task))) : Value();
}

std::optional<std::string> shortJobName(const records::Record &Of) {
  return Of.Job ? std::optional(excerpt(Of.Job->Name, 80)) : std::nullopt;
}

records::Id jobOf(const records::Record &Of) {
  return Of.Job && Of.Job->Task ? Of.Job->Task : records::Id{Of.Proc->Index, 0};
}

uint64_t idField(uint32_t RowProcess, records::Id Task) {
  // As resolveId in page/search.js has it.
  constexpr uint64_t PerProcess = uint64_t(1) << 36;
  bool IsForeign = Task && Task.Process != RowProcess;
  return Task.Number + (IsForeign ? (Task.Process + 1) * PerProcess : 0);
}

uint64_t taskField(const records::Record &Of) {
  return idField(jobOf(Of).Process, Of.Task);
}

std::string counted(uint64_t Count, const std::string &Noun) {
  const char *Plural = StringRef(Noun).ends_with("s") ? "es" : "s";
  return displayCount(int64_t(Count)) + " " + Noun + (Count == 1 ? "" : Plural);
}

std::string processName(const records::Process &Proc) {
  return Proc.Rank  ? "rank " + std::to_string(*Proc.Rank)
         : Proc.Pid ? "pid " + std::to_string(Proc.Pid)
                    : "process " + std::to_string(Proc.Index + 1);
}

std::string siteAndObject(const records::Site *At) {
  if (!At)
    return "an unknown site";
  std::string Object = sys::path::filename(At->Object).str();
  return displaySite(*At) + (Object.empty() ? "" : " (" + Object + ")");
}

std::string excerpt(std::string_view Text, size_t Size) {
  if (Text.size() <= Size)
    return std::string(Text);
  auto IsInsideCharacter = [](char C) { return (C & 0xc0) == 0x80; };
  while (Size && IsInsideCharacter(Text[Size]))
    --Size;
  return std::string(Text.substr(0, Size)) + "…";
}

} // namespace tasktrail::report

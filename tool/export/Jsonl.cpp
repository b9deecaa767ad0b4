// Every record as a line of JSON, under the schema in docs/exports.md. The
// kinds and their fields come from the records' own `fields` functions.
//
// A field's name has one type in all kinds of row, so that DuckDB and Spark can
// load the file as one table. Removing a field, or changing its meaning, needs
// a new SchemaVersion; adding a field or a kind does not.

#include "export/Export.h"
#include "reader/Caveat.h"
#include "reader/torch/Records.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace tasktrail;
using namespace tasktrail::records;

namespace {

constexpr int SchemaVersion = 1;

class JsonlExport final : public JsonExport {
public:
  using JsonExport::JsonExport;
  std::string name() const override { return "jsonl"; }

private:
  template <class T> void writeValue(const std::vector<T> &Items) {
    Json.raw("[");
    for (const T &Item : Items) {
      if (&Item != Items.data())
        Json.raw(",");
      writeValue(Item);
    }
    Json.raw("]");
  }

  template <class T>
  LLVM_ATTRIBUTE_ALWAYS_INLINE void writeValue(const T &Field) {
    if constexpr (std::is_same_v<T, const Stack *>) {
      Field ? writeValue(Field->frames()) : void(Json.null());
    } else if constexpr (std::is_same_v<T, Site> ||
                         std::is_constructible_v<Value, const T &>) {
      Json.value(Field);
    } else {
      char Before = '{';
      Field.fields([&](const char *Name, const auto &Inner) {
        Json.key(Name, std::exchange(Before, ','));
        this->writeValue(Inner);
      });
      Json.raw("}");
    }
  }

  template <class T>
  LLVM_ATTRIBUTE_ALWAYS_INLINE void writeField(std::string_view Name,
                                               const T &Field) {
    Json.key(Name);
    writeValue(Field);
  }

  /// JSON cannot hold bytes that are not UTF-8, so those go in a second field.
  void writeField(std::string_view Name, Bytes Field) {
    bool IsText = json::isUTF8(Field.Data);
    for (bool AsText : {true, false}) {
      Json.key(std::string(Name) + (AsText ? "" : "_base64"));
      AsText == IsText ? writeLongString(Field.Data, AsText)
                       : void(Json.null());
    }
  }

  /// In pieces, since a payload may be 64 MB, and six times that when escaped.
  void writeLongString(StringRef Data, bool AsText) {
    constexpr size_t WholeBase64Groups = 3 << 14;
    auto Continues = [](char C) { return (C & 0xc0) == 0x80; };
    Json.raw("\"");
    while (!Data.empty()) {
      size_t Size = WholeBase64Groups;
      if (AsText) {
        Size += Data.substr(Size).take_while(Continues).size();
        Json.escaped(Data.take_front(Size));
      } else {
        Json.raw(encodeBase64(Data.take_front(Size)));
      }
      mayEndPiece();
      Data = Data.substr(Size);
    }
    Json.raw("\"");
  }

  /// Which process, task and job a record is about.
  template <class T> void writeOrigin(const T &Of) {
    if constexpr (std::is_same_v<T, Process>) {
      writeField("process", Of.Index);
    } else if constexpr (std::is_same_v<T, Duplicate>) {
      writeOrigin(Of.Second);
    } else {
      writeField("process",
                 Of.Proc ? std::optional(Of.Proc->Index) : std::nullopt);
      if constexpr (std::is_base_of_v<Record, T>)
        writeTaskAndTime(Of);
    }
  }

  void writeTaskAndTime(const Record &At) {
    writeField("task", At.Task);
    writeField("job", At.Job);
    writeField("job_id", At.Job ? At.Job->Task : Id());
    writeField("time_ns", At.TimeNs);
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE void beginRow(std::string_view Kind) {
    Json.raw(R"({"kind":")").raw(Kind).raw("\"");
  }
  void endRow() {
    Json.raw("}\n");
    mayEndPiece();
  }

  template <class T> void writeRow(const T &Given) {
    beginRow(T::Kind);
    writeOrigin(Given);
    Given.fields([this](const char *Name, const auto &Field) __attribute__((
                     always_inline)) { this->writeField(Name, Field); });
    endRow();
  }

  template <class... T> void writeAll(ParserContext &Context, Kinds<T...>) {
    (Context.on<T>([this](const T &Given) { writeRow(Given); }), ...);
  }

  void subscribe(ParserContext &Context) override {
    beginRow("header");
    writeField("schema", "tasktrail");
    writeField("version", SchemaVersion);
    endRow();
    writeAll(Context, ExportedKinds());
    writeAll(Context, Kinds<Caveat>());
    writeAll(Context, torch::ExportedKinds());
  }
};

const Registered<ExportFormat> Entry({"jsonl", makeExport<JsonlExport>,
                                      ExportFormat::Streams});

} // namespace

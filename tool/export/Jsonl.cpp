// Every record as a line of JSON, under the schema in docs/exports.md. The
// kinds and their fields come from the records' own `fields` functions.
//
// A field's name has one type in all kinds of row, so that DuckDB and Spark can
// load the file as one table. Removing a field, or changing its meaning, needs
// a new SchemaVersion; adding a field or a kind does not.

#include "analysis/Json.h"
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

class JsonlExport final : public Export {
public:
  std::string name() const override { return "jsonl"; }

private:
  template <class T> void writeValue(const std::vector<T> &Items) {
    Row.raw("[");
    for (const T &Item : Items) {
      if (&Item != Items.data())
        Row.raw(",");
      writeValue(Item);
    }
    Row.raw("]");
  }

  template <class T> void writeValue(const T &Field) {
    if constexpr (std::is_same_v<T, const Stack *>) {
      Field ? writeValue(Field->frames()) : void(Row.null());
    } else if constexpr (std::is_same_v<T, Site>) {
      Row.value(&Field);
    } else if constexpr (std::is_constructible_v<Value, const T &>) {
      Row.value(Field);
    } else {
      char Before = '{';
      Field.fields([&](const char *Name, const auto &Inner) {
        Row.key(Name, std::exchange(Before, ','));
        this->writeValue(Inner);
      });
      Row.raw("}");
    }
  }

  template <class T>
  LLVM_ATTRIBUTE_ALWAYS_INLINE void writeField(std::string_view Name,
                                               const T &Field) {
    Row.key(Name);
    writeValue(Field);
  }

  /// JSON cannot hold bytes that are not UTF-8, so those go in a second field.
  void writeField(std::string_view Name, Bytes Field) {
    bool IsText = json::isUTF8(Field.Data);
    for (bool AsText : {true, false}) {
      Row.key(std::string(Name) + (AsText ? "" : "_base64"));
      AsText == IsText ? writeLongString(Field.Data, AsText) : void(Row.null());
    }
  }

  /// In pieces, since a payload may be 64 MB, and six times that when escaped.
  void writeLongString(StringRef Data, bool AsText) {
    constexpr size_t WholeBase64Groups = 3 << 14;
    auto Continues = [](char C) { return (C & 0xc0) == 0x80; };
    Row.raw("\"");
    while (!Data.empty()) {
      size_t Size = WholeBase64Groups;
      if (AsText) {
        Size += Data.substr(Size).take_while(Continues).size();
        Row.escaped(Data.take_front(Size));
      } else {
        Row.raw(encodeBase64(Data.take_front(Size)));
      }
      write(Row.take());
      Data = Data.substr(Size);
    }
    Row.raw("\"");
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

  void beginRow(std::string_view Kind) {
    Row.raw(R"({"kind":")").raw(Kind).raw("\"");
  }
  void endRow() { write(Row.raw("}\n").take()); }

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

  JsonWriter Row;
};

const Registered<ExportFormat> Entry({"jsonl", makeExport<JsonlExport>,
                                      ExportFormat::Streams});

} // namespace

// The interface of an analysis: records in, outputs out.
//
// A parser asks for the kinds of record it wants, keeps what state it likes and
// returns values, which the driver writes. One that fails is counted and named
// while the others go on. A parser built outside the project needs this header
// and the standard library, and ends with TASKTRAIL_PARSER.

#ifndef TASKTRAIL_PARSER_H
#define TASKTRAIL_PARSER_H

#include "records.h"
#include <functional>
#include <type_traits>
#include <utility>
#include <variant>

namespace tasktrail {

/// A cell of a table. A default one is null.
struct Value {
  using List = std::vector<Value>;
  using Map = std::vector<std::pair<std::string, Value>>;
  std::variant<std::monostate, bool, int64_t, double, std::string,
               const records::Site *, List, Map>
      Data;

  Value() = default;
  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  Value(T Number) {
    if constexpr (std::is_same_v<T, bool>)
      Data = Number;
    else if constexpr (std::is_integral_v<T>)
      Data = static_cast<int64_t>(Number);
    else
      Data = static_cast<double>(Number);
  }
  Value(std::string Text) : Data(std::move(Text)) {}
  Value(std::string_view Text) : Data(std::string(Text)) {}
  Value(const char *Text) : Data(std::string(Text)) {}
  Value(List Items) : Data(std::move(Items)) {}
  Value(Map Fields) : Data(std::move(Fields)) {}
  template <class T>
  Value(const std::optional<T> &Maybe)
      : Value(Maybe ? Value(*Maybe) : Value()) {}
  Value(records::Id Task) : Value(Task ? Value(Task.str()) : Value()) {}
  Value(const records::JobRef *Job) : Value(Job ? Value(Job->Name) : Value()) {}
  Value(const records::Stage *In) : Value(In ? Value(In->Name) : Value()) {}
  /// The site is not copied.
  Value(const records::Site *At) {
    if (At)
      Data = At;
  }

  bool isNull() const { return Data.index() == 0; }
  template <class T> const T *getIf() const { return std::get_if<T>(&Data); }
};

struct Column {
  /// How a number is shown to people.
  enum class Unit : uint8_t { None, Count, Nanoseconds, Share };
  /// As in "run_ns".
  std::string Name;
  Unit In = Unit::None;
  /// It is for scripts, and is left out where people read the table.
  bool Detail = false;
};

/// A second table of the same Name adds its rows to the first.
struct Table {
  std::string Name;
  std::vector<Column> Columns;
  std::vector<std::vector<Value>> Rows = {};
  /// Rows that were left out to keep it short.
  uint64_t Omitted = 0;
};

/// A second file of the same Name is appended to the first. The driver makes
/// the name safe.
struct File {
  std::string Name;
  std::string Content;
};

/// The driver refuses a Url that could run a script.
struct Link {
  std::string Name;
  std::string Url;
};

/// A part of the report.
struct Section {
  std::string Title;
  /// Plain text. A blank line starts a new paragraph.
  std::string Text;
  std::vector<Table> Tables = {};
  std::vector<Link> Links = {};
};

using Output = std::variant<Table, File, Link, Section>;

/// A parser's link to the driver. It lasts as long as the parser.
class ParserContext {
public:
  /// Asks for the records of one type; only from Parser::start. The reader
  /// skips the work for types that nobody asks for.
  template <class Record, class Handler> void on(Handler Handle) {
    subscribe(Record::Kind, [Handle](const void *Given) mutable {
      Handle(*static_cast<const Record *>(Given));
    });
  }
  /// Hands over an output, or a piece of one, so that it need not be held.
  virtual void emit(Output Piece) = 0;

  /// What `on` is made of.
  virtual void subscribe(std::string_view Kind,
                         std::function<void(const void *)> Handle) = 0;

protected:
  ~ParserContext() = default;
};

class Parser {
public:
  virtual ~Parser() = default;
  virtual std::string name() const = 0;
  /// Before the first record.
  virtual void start(ParserContext &Context) = 0;
  /// After the last one.
  virtual std::vector<Output> finish() = 0;
};

/// Changes when a parser that was built earlier would no longer work. New
/// types, and fields at the end of a record, leave it as it is.
constexpr uint32_t ParserInterfaceVersion = 1;

/// What a parser's library exports. The first two fields never move.
struct ParserEntry {
  uint32_t Version;
  /// The standard library, whose types cross this interface.
  const char *Library;
  Parser *(*Create)();
};

#if defined(_LIBCPP_VERSION)
constexpr char ParserLibrary[] = "libc++";
#elif defined(_GLIBCXX_DEBUG)
constexpr char ParserLibrary[] = "libstdc++ in debug mode";
#elif _GLIBCXX_USE_CXX11_ABI
constexpr char ParserLibrary[] = "libstdc++";
#else
constexpr char ParserLibrary[] = "libstdc++ with its old ABI";
#endif

} // namespace tasktrail

/// Makes a shared library loadable by `--parser`. Use it once.
#define TASKTRAIL_PARSER(Type)                                                 \
  extern "C" __attribute__((visibility("default")))                            \
  const ::tasktrail::ParserEntry tasktrail_parser = {                          \
      ::tasktrail::ParserInterfaceVersion, ::tasktrail::ParserLibrary,         \
      []() -> ::tasktrail::Parser * { return new Type; }}

#endif

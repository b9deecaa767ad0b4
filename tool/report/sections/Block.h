// What the report's page can draw. A block is a plain value; the script in
// tool/report/page has a function for each type of block.

#ifndef TASKTRAIL_REPORT_SECTIONS_BLOCK_H
#define TASKTRAIL_REPORT_SECTIONS_BLOCK_H

#include "tasktrail/parser.h"

namespace tasktrail::report {

class Block {
public:
  Block(const char *Type, std::string_view Title);

  Block &set(const char *Name, Value Content);
  /// A sentence on how to read it.
  Block &about(std::string Text) { return set("about", std::move(Text)); }
  /// Says so if not all of the Things are shown. Rest says which, or where the
  /// others are.
  Block &showing(uint64_t Shown, uint64_t Total, const std::string &Things,
                 const std::string &Rest);

  /// Leaves the block empty.
  Value take() { return std::move(Fields); }

private:
  Value::Map Fields;
};

/// How a table's cells are drawn.
enum class Cell : uint8_t {
  Text,
  Code,
  State,
  /// As it is, without separators.
  Number,
  Count,
  Duration,
  Percent,
  Ratio,
  /// A duration, shaded against the others of its row.
  Heat,
  /// From bars().
  Bars,
  /// A list of [from, to, count].
  Histogram,
};
const char *nameOf(Cell Kind);

class TableBuilder {
public:
  struct Heading {
    std::string Name;
    Cell Kind = Cell::Text;
  };

  explicit TableBuilder(const std::vector<Heading> &Headings);

  /// A row with blocks opens to show them. The key is for addressOf.
  void add(Value::List Cells, Value::List Blocks = {}, std::string Key = {});
  size_t size() const { return Rows.size(); }

  Block take(std::string_view Title);

private:
  Value::List Columns, Rows;
};

/// One entry of a "figures" block.
Value figure(std::string_view Name, Cell Kind, Value Amount);
Value bars(uint64_t RunNs, uint64_t CompileNs, uint64_t CompileWaitNs);

/// To a place in the report. A list of links shows the note.
Value::Map link(std::string_view Text, std::string_view Address,
                std::string Note = {});
/// To an address that a user gave. Only the text is left of an unsafe one.
Value::Map webLink(std::string_view Text, std::string_view Url);

/// Of a section; with a key, of that row of its first table, or else of a
/// search for the key.
std::string addressOf(std::string_view SectionTitle, std::string_view Key = {});

/// As in "1 task" or "1,204 tasks".
std::string counted(uint64_t Count, const std::string &Noun);
/// As in "rank 3" or "pid 4120".
std::string processName(const records::Process &Proc);
/// The site, and the name of its object.
std::string siteAndObject(const records::Site *At);
/// Cuts long text, and marks the cut.
std::string excerpt(std::string_view Text, size_t Size = 300);

} // namespace tasktrail::report

#endif

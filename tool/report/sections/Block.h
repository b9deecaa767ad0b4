// What the report's page can draw. A block is a plain value; the script in
// tool/report/page has a function for each type of block.

#ifndef TASKTRAIL_REPORT_SECTIONS_BLOCK_H
#define TASKTRAIL_REPORT_SECTIONS_BLOCK_H

#include "reader/CutShort.h"
#include "tasktrail/parser.h"

namespace tasktrail::report {

class Block {
public:
  Block(const char *Type, std::string_view Title);

  Block &set(const char *Name, Value Content);
  Block &titled(std::string_view Title) { return set("title", Title); }
  /// A table starts out sorted by this column, from the highest figure.
  Block &sortedBy(const char *Heading) { return set("sort", Heading); }
  /// The page's own search box looks in this table too.
  Block &findable() { return set("search", true); }
  /// Its fields are those of the command's table of this name, so it is given
  /// the warnings that the command gives about them.
  Block &listing(const char *Name) { return set("listing", Name); }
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
  /// From bars(), or from the stored fields of those times.
  Bars,
  /// A list of [from, to, count], with an address after it if the bar is a
  /// link.
  Histogram,
  /// The kinds below are for stored tables. This is a task's or job's number,
  /// which the field "process" makes an id.
  Id,
  /// A job's name, as a link by the fields "process" and "job".
  Job,
  /// Text, as a link to the field "href".
  Link,
  /// Text of several lines, of which the first few show.
  Lines,
};
const char *nameOf(Cell Kind);

struct Heading {
  std::string Name;
  Cell Kind = Cell::Text;
  /// The field that the column shows, of a store or of a command's listing.
  std::string Field = {};
  /// If given, a cell's text is a link to this address with the text appended.
  std::string LinkPrefix = {};
};
Value describe(const std::vector<Heading> &Headings);

/// A table that is short enough to be part of the page. See also StoredTable.h.
class TableBuilder {
public:
  explicit TableBuilder(std::vector<Heading> Headings)
      : Headings(std::move(Headings)) {}

  void add(Value::List Cells) { Rows.emplace_back(std::move(Cells)); }
  size_t size() const { return Rows.size(); }

  Block take(std::string_view Title);

private:
  std::vector<Heading> Headings;
  Value::List Rows;
};

/// One entry of a "figures" block.
Value figure(const Heading &Name, Value Amount);
/// On a job's page, the stored fields of its "job" or of its "task".
Block record(const char *Of, const std::vector<Heading> &Headings);
Value bars(uint64_t RunNs, uint64_t CompileNs, uint64_t CompileWaitNs,
           uint64_t BlockedNs);

/// To a place in the report. A list of links shows the note.
Value::Map link(std::string_view Text, std::string_view Address,
                std::string Note = {});
/// Whether an address that a user gave is safe to link to.
bool isWebAddress(std::string_view Url);
/// What is shown in place of a link that is not.
std::string refusedLink(std::string_view Text);

std::string addressOf(std::string_view SectionTitle);
/// Of a search in the section's block that has no title.
std::string addressOf(std::string_view SectionTitle, std::string_view Query);
/// Of a job's or a task's page.
std::string addressOf(records::Id Task);
/// The job's name, as a link to its page. Null for no job.
Value jobLink(const records::JobRef *Job);

/// Of a Job or a Task: its state, or "failed" if it has ended in failure.
template <class Work> const char *stateOf(const Work &Of, bool HasFailed) {
  if (Of.State != records::WorkState::Done)
    return stateName(Of.State);
  return Of.Running ? "running" : Of.Failed || HasFailed ? "failed" : "done";
}

/// As in "1 task" or "1,204 tasks".
std::string counted(uint64_t Count, const std::string &Noun);
/// As in "rank 3" or "pid 4120".
std::string processName(const records::Process &Proc);
/// The site, and the name of its object.
std::string siteAndObject(const records::Site *At);
/// The start of the record's job's name, for rows that repeat it often.
std::optional<std::string> shortJobName(const records::Record &Of);
/// The job, or number 0 of the process if there is none.
records::Id jobOf(const records::Record &Of);
/// A row has one process, which is its job's, and its ids are numbers in that.
/// This gives a number for a task of any process.
uint64_t idField(uint32_t RowProcess, records::Id Task);
/// The same, for a record's task in a row of its job.
uint64_t taskField(const records::Record &Of);
/// Cuts long text, and marks the cut. Tables need not: the page folds long
/// text.
std::string excerpt(std::string_view Text, size_t Size = 300);

} // namespace tasktrail::report

#endif

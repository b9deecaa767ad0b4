// Turns the outputs of a parser from outside the project into sections.

#ifndef TASKTRAIL_REPORT_PARSERSECTIONS_H
#define TASKTRAIL_REPORT_PARSERSECTIONS_H

#include "report/Page.h"
#include <map>

namespace tasktrail::report {

class ParserSections {
public:
  /// The name that its files are kept under.
  explicit ParserSections(std::string Name) : Name(std::move(Name)) {}
  const std::string &name() const { return Name; }

  /// Of a file, notes only the name and the size.
  void add(Output Piece);
  /// Its tables, links and files make one section, and each Section another.
  void addTo(Page &Report) const;

private:
  Value::List blocksOf(const Section &Content) const;

  std::string Name;
  Section Loose;
  std::vector<Section> Sections;
  std::map<std::string, uint64_t> FileSizes;
};

} // namespace tasktrail::report

#endif

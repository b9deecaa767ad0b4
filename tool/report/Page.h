// The report's index.html: one file that holds its data, style and script.

#ifndef TASKTRAIL_REPORT_PAGE_H
#define TASKTRAIL_REPORT_PAGE_H

#include "analysis/Caveats.h"
#include "report/sections/Part.h"

namespace tasktrail::report {

/// How every page begins, and so how an earlier report is known.
constexpr llvm::StringLiteral PageOpening =
    "<!DOCTYPE html>\n<!-- A tasktrail report. -->\n";

class Page {
public:
  explicit Page(const Caveats &Known);

  void add(Presentation Added);
  /// A section of its own, after those of the bundled parts.
  void addSection(std::string Title, Value::List Blocks);

  /// Once all stores are written.
  std::string takeHtml(Data &Stored, uint32_t Processes);

private:
  Value takeFindings();
  Value::Map takeSections();

  const Caveats &Known;
  Presentation All;
  std::vector<std::pair<std::string, Value::List>> Extra;
};

} // namespace tasktrail::report

#endif

// A log's caveats, and which figures each concerns. Whatever shows a figure
// asks here, so that the listings, the report and the exports agree.

#ifndef TASKTRAIL_ANALYSIS_CAVEATS_H
#define TASKTRAIL_ANALYSIS_CAVEATS_H

#include "reader/Caveat.h"
#include "tasktrail/parser.h"
#include <deque>
#include <set>

namespace tasktrail {

class Caveats {
public:
  struct Entry {
    std::string Name, Detail, LowerBounds, Doubtful;
  };

  /// Of those with one name, as from many processes, the first is kept.
  void add(const Caveat &Given);
  const std::deque<Entry> &all() const { return Entries; }

  /// A figure is named as in its listing, such as "jobs" and "wall_ns".
  std::vector<const Entry *> about(std::string_view Table,
                                   std::string_view Field) const;
  bool isLowerBound(std::string_view Table, std::string_view Field) const;

  void noteShown(const Table &Shown);
  /// Those about a field that was shown. If no table was, as in an export, the
  /// output may hold any figure, and this gives them all.
  std::vector<const Entry *> aboutShown() const;

private:
  std::deque<Entry> Entries;
  std::set<std::string> ShownFigures;
};

} // namespace tasktrail

#endif

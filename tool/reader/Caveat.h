// Why some figures of an intact log may not be what they seem.

#ifndef TASKTRAIL_READER_CAVEAT_H
#define TASKTRAIL_READER_CAVEAT_H

#include "tasktrail/records.h"

namespace tasktrail {

/// Unlike a Problem, nothing is damaged or lost, so --strict passes. It may
/// come at any point, but marks only the rows that are printed after it.
struct Caveat {
  static constexpr std::string_view Kind = "caveat";
  const records::Process *Proc = nullptr;
  /// As in "compiles_not_seen".
  std::string_view Name;
  /// The cause and the way out, for people.
  std::string_view Detail;
  /// Globs of "table.field", with blanks between them: the figures that are at
  /// least what they say, and those that may be wrong either way.
  std::string_view LowerBounds = {}, Doubtful = {};

  template <class Visit> void fields(Visit Field) const {
    Field("name", Name);
    Field("detail", Detail);
  }
};

/// Whether the process was told to log only some of its tasks.
bool countsTasks(const records::Process &Proc);

/// For a process that did leave some tasks out.
Caveat tasksOnlyCounted(const records::Process &Proc);

/// For a process that `tasktrail attach` began to record.
Caveat attachedLate(const records::Process &Proc);

} // namespace tasktrail

#endif

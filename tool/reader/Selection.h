// The part of a log that --job, --group, --slower-than, --seconds and --last
// choose. A record must pass all of them, and is kept whole or not at all.

#ifndef TASKTRAIL_READER_SELECTION_H
#define TASKTRAIL_READER_SELECTION_H

#include "reader/CutShort.h"
#include "reader/IdSet.h"
#include "support/Excess.h"
#include "support/NameList.h"
#include "tasktrail/records.h"
#include <optional>
#include <type_traits>

namespace tasktrail {

/// How long a record lasts from its TimeNs: its WallNs, if it has one.
template <class T> auto lengthOf(const T &Of, int) -> decltype(+Of.WallNs) {
  return Of.WallNs;
}
inline uint64_t lengthOf(const records::Record &, long) { return 0; }
inline uint64_t lengthOf(const records::Compile &Of, int) { return Of.SpanNs; }

/// A record's first and last moment, in its process's time.
template <class T> selection::Range extentOf(const T &Of) {
  return {Of.TimeNs, Of.TimeNs + lengthOf(Of, 0)};
}
inline selection::Range extentOf(const records::CompileWait &Of) {
  return {excess(Of.TimeNs, Of.WaitNs), Of.TimeNs};
}
inline selection::Range extentOf(const records::RunningTask &Of) {
  return {Of.TimeNs, INT64_MAX};
}
inline selection::Range extentOf(const records::UnfinishedJob &Of) {
  return {Of.TimeNs, Of.TimeNs + Of.AgeNs};
}

class Selection {
public:
  NameList Jobs, Groups;
  std::optional<uint64_t> SlowerThanNs, LastNs;
  /// In nanoseconds from RunStartUnixNs.
  std::vector<selection::Range> Seconds;
  /// The flags as they were typed.
  std::string Text;

  /// Log::read finds these where they are needed, in a pass of its own.
  std::optional<uint64_t> RunStartUnixNs;
  uint64_t RunEndUnixNs = 0;
  std::optional<IdSet> SlowJobs;
  /// Some Record has been kept.
  mutable bool KeptAny = false;
  /// Some work was cut short, and was kept only for how long it may have
  /// lasted.
  mutable bool KeptInDoubt = false;

  /// If so, what belongs to no job is left out.
  bool byJob() const { return byName() || SlowerThanNs; }
  bool byName() const { return !Jobs.empty() || !Groups.empty(); }
  bool byTime() const { return !Seconds.empty() || LastNs; }
  bool keepsAll() const { return !byJob() && !byTime(); }

  bool keepsName(std::string_view Name, std::string_view Group) const {
    return Jobs.admits(Name) && Groups.admits(Group);
  }
  bool keepsJob(const records::JobRef *Job) const;
  /// Whether a stretch of the process's own time overlaps the selection.
  bool keepsTime(const records::Process &Proc, selection::Range Stretch) const;
  /// Whether work passes --slower-than, going by the stretch that the log
  /// shows.
  bool isSlow(const records::Process &Proc, selection::Range Stretch,
              bool CutShort) const;

  /// A type that is no Record describes a whole process, and is kept.
  template <class T> bool keeps(const T &Given) const {
    if constexpr (std::is_base_of_v<records::Record, T>) {
      if (!keepsJob(Given.Record::Job) ||
          !keepsWork(*Given.Proc, extentOf(Given), isCutShort(Given)))
        return false;
      KeptAny = true;
    }
    return true;
  }
  bool keeps(const records::Job &Given) const;
  bool keeps(const records::Duplicate &Given) const;
  bool keeps(const records::Other &Given) const;

private:
  bool keepsWork(const records::Process &Proc, selection::Range Stretch,
                 bool CutShort) const;
  template <class Test>
  bool mayPass(const records::Process &Proc, selection::Range Stretch,
               bool CutShort, Test Passes) const;
};

} // namespace tasktrail

#endif

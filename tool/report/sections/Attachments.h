// Files a log's artifacts and links, for the jobs they belong to and for a list
// of them all.

#ifndef TASKTRAIL_REPORT_SECTIONS_ATTACHMENTS_H
#define TASKTRAIL_REPORT_SECTIONS_ATTACHMENTS_H

#include "report/sections/Block.h"
#include "llvm/ADT/DenseMap.h"

namespace tasktrail::report {

class Attachments {
public:
  /// Payloads are handed over at once, as files of the parser with this name.
  void start(ParserContext &Context, std::string ParserName);

  /// Null if the job has none.
  Value takeBlockOf(const records::JobRef *Job);
  bool has(const records::JobRef *Job) const { return ByJob.count(Job); }

  bool empty() const { return !Total; }
  Block takeList();

private:
  bool hasRoom();
  void add(const records::Record &At, Value::Map Link,
           std::optional<uint64_t> Bytes, bool Cut);

  llvm::DenseMap<const records::JobRef *, Value::List> ByJob;
  TableBuilder List{{{"Name"},
                     {"Job"},
                     {"Process"},
                     {"At", Cell::Duration},
                     {"Bytes", Cell::Count},
                     {"State", Cell::State}}};
  uint64_t Total = 0;
};

} // namespace tasktrail::report

#endif

// Records as events of Chrome's trace format, which Perfetto reads and
// TORCH_TRACE logs carry.

#ifndef TASKTRAIL_EXPORT_CHROMEEVENTS_H
#define TASKTRAIL_EXPORT_CHROMEEVENTS_H

#include "tasktrail/parser.h"
#include <map>
#include <set>

namespace tasktrail {

class ChromeEvents {
public:
  /// Is given each event, with the job and the time that it is about.
  using Receiver = std::function<void(const records::Record &, const Value &)>;

  /// If the log is followed, times count from the start of the first process.
  ChromeEvents(uint64_t OriginUnixNs, Receiver Receive, bool Follows = false)
      : OriginUnixNs(OriginUnixNs), Receive(std::move(Receive)),
        Follows(Follows) {}
  void start(ParserContext &Context);

private:
  void send(const records::Record &At, uint32_t Thread, const char *Type,
            const char *Category, std::string_view Name, Value::Map Rest);
  void sendSpan(const records::Record &At, uint32_t Thread,
                const char *Category, std::string_view Name, uint64_t WallNs,
                Value::Map Details = {});
  void addProcess(const records::Process &Proc);
  void nameThreads(const records::Process &Proc);
  void addSlice(const records::Slice &Slice);
  void addFlow(const records::Slice &First);

  uint64_t OriginUnixNs;
  Receiver Receive;
  bool Follows;
  /// Processes of different hosts may have one id, and must not merge.
  std::set<uint32_t> UsedPids;
  struct Shown {
    uint32_t Pid = 0;
    std::string Program;
    /// Those that have events, and their names.
    std::set<uint32_t> Threads;
    std::map<uint32_t, std::string> ThreadNames;
  };
  /// By index. A follower has several at once.
  std::map<uint32_t, Shown> Processes;
  uint32_t LatestProcess = 0;
  uint64_t Flows = 0;
  records::Id LastTask;
};

} // namespace tasktrail

#endif

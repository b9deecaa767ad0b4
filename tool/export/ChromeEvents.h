// Records as events of Chrome's trace format, which Perfetto reads and
// TORCH_TRACE logs carry.

#ifndef TASKTRAIL_EXPORT_CHROMEEVENTS_H
#define TASKTRAIL_EXPORT_CHROMEEVENTS_H

#include "analysis/Json.h"
#include "llvm/ADT/DenseMap.h"
#include <map>
#include <set>

namespace tasktrail {

class ChromeEvents {
public:
  /// Is called after each event has been written, with the job and the time
  /// that it is about.
  using Receiver = std::function<void(const records::Record &)>;

  /// If the log is followed, times count from the start of the first process.
  ChromeEvents(uint64_t OriginUnixNs, JsonWriter &Json, Receiver Receive,
               bool Follows = false)
      : OriginUnixNs(OriginUnixNs), Json(Json), Receive(std::move(Receive)),
        Follows(Follows) {}
  void start(ParserContext &Context);

private:
  /// These two leave the event open for more keys; a span, in its `args`. A
  /// Name that is a literal is not escaped.
  template <class Text>
  void begin(const records::Record &At, uint32_t Thread, std::string_view Type,
             std::string_view Category, const Text &Name);
  template <class Text>
  void beginSpan(const records::Record &At, uint32_t Thread,
                 std::string_view Category, const Text &Name, uint64_t WallNs);
  void send(const records::Record &At);
  void sendSpan(const records::Record &At);
  void sendName(const records::Process &Proc, uint32_t Thread,
                std::string_view Of, std::string_view Name);
  void turnToTrack(const records::Process &Proc, uint32_t Thread);
  const JsonFragment &siteJson(const records::Site *At);
  void addProcess(const records::Process &Proc);
  void nameThreads(const records::Process &Proc);
  void addSlice(const records::Slice &Slice);
  void addFlow(const records::Slice &First);

  uint64_t OriginUnixNs;
  JsonWriter &Json;
  Receiver Receive;
  bool Follows;
  /// What siteJson has given since a process last ended.
  llvm::DenseMap<const records::Site *, JsonFragment> Sites;
  /// Processes of different hosts may have one id, and must not merge.
  std::set<uint32_t> UsedPids;
  struct Shown {
    uint32_t Pid = 0;
    std::string Program;
    /// Those that have events, with the JSON of their pid and tid.
    std::map<uint32_t, JsonFragment> Threads;
    std::map<uint32_t, std::string> ThreadNames;
  };
  /// By index. A follower has several at once.
  std::map<uint32_t, Shown> Processes;
  uint32_t LatestProcess = 0;
  /// The entry of Threads that was used last, or null.
  const JsonFragment *Track = nullptr;
  uint32_t TrackProcess = 0, TrackThread = 0;
  uint64_t Flows = 0;
  records::Id LastTask;
};

} // namespace tasktrail

#endif

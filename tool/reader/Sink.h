// Where a reader puts records, and what keeps the things they point to.

#ifndef TASKTRAIL_READER_SINK_H
#define TASKTRAIL_READER_SINK_H

#include "reader/Selection.h"
#include "tasktrail/records.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Allocator.h"
#include <functional>
#include <map>
#include <memory>

namespace tasktrail {

class Joins;
class Symbolizer;

using RecordHandler = std::function<void(const void *)>;

/// Handle takes a Record.
template <class Record, class Handler> RecordHandler handlerOf(Handler Handle) {
  return [Handle](const void *Given) {
    Handle(*static_cast<const Record *>(Given));
  };
}

/// The kind to subscribe to for records that the selection leaves out too.
inline std::string wholeLog(std::string_view Kind) {
  return '*' + std::string(Kind);
}

/// Those who asked for one kind of record.
struct Subscribers {
  std::vector<RecordHandler> OfSelection, OfWholeLog;
};

/// One process's measure of a clock that others on its host read too.
struct SharedClock {
  /// 0 if the clock is not shared.
  uint64_t Id = 0;
  /// TickScale is nanoseconds per tick, times 2^32, over that many ticks.
  uint64_t MeasuredTicks = 0, TickScale = 0;
  /// One moment, in both units.
  uint64_t StartTicks = 0, StartUnixNs = 0;
};

constexpr std::string_view UncleanExit = "unclean_exit";

/// Whether the problem says only that its process has not ended yet.
inline bool isStillRunning(const records::Problem &Given) {
  return Given.Name == UncleanExit && Given.Proc && Given.Proc->Live;
}

/// Delivers records of one type. It is false if nobody wants them.
template <class Record> class Channel {
public:
  Channel(const Subscribers *To, const Selection *Chosen)
      : To(To), Chosen(Chosen) {}
  explicit operator bool() const { return To; }
  size_t subscribers() const {
    return To ? To->OfSelection.size() + To->OfWholeLog.size() : 0;
  }
  void operator()(const Record &Given) const {
    if (!To)
      return;
    if (!Chosen || Chosen->keeps(Given))
      for (const RecordHandler &Handle : To->OfSelection)
        Handle(&Given);
    for (const RecordHandler &Handle : To->OfWholeLog)
      Handle(&Given);
  }

private:
  const Subscribers *To;
  const Selection *Chosen;
};

/// What a process ran between one exec and the next.
struct ProcessImage {
  uint64_t ProcessId = 0, ProgramId = 0, StartTicks = 0;
};

class Sink {
public:
  /// Only before reading starts. For KeepsPointers, see keepsPointers().
  void subscribe(std::string_view Kind, RecordHandler Handle,
                 bool KeepsPointers);
  /// The same, for a handler that takes a Record and keeps no pointers.
  template <class Record, class Handler> void watch(Handler Handle) {
    subscribe(Record::Kind, handlerOf<Record>(Handle), /*KeepsPointers=*/false);
  }
  /// Removes and returns those who asked for the selected records of a kind.
  std::vector<RecordHandler> takeSubscribers(std::string_view Kind);

  /// Whether a subscriber may use a JobRef, its texts or a registration's Key
  /// after the call that delivers it. If none does, a reader may reuse them.
  bool keepsPointers() const { return PointersKept; }

  /// Null to keep everything. Channels apply it, so a reader need not.
  Selection *Chosen = nullptr;
  /// A reader may skip work on whatever this does not keep, and then only
  /// EndNs of its Census need be right. Null if it must read everything.
  const Selection *query() const { return NeedsWholeLog ? nullptr : Chosen; }

  /// Looks the kind up, so get it once and not for each record.
  template <class Record> Channel<Record> channel() const {
    auto Found = Handlers.find(Record::Kind);
    return {Found == Handlers.end() ? nullptr : &Found->second, Chosen};
  }

  template <class Record> bool wantsSelected() const {
    auto Found = Handlers.find(Record::Kind);
    return Found != Handlers.end() && !Found->second.OfSelection.empty();
  }

  /// Whether no other kinds than these are wanted.
  template <class... Records> bool wantsOnly() const {
    return (size_t(wants<Records>()) + ...) == Handlers.size();
  }

  template <class... Records> bool wants() const {
    return (bool(channel<Records>()) || ...);
  }

  /// Whether a process of this rank is to be read.
  bool selects(std::optional<int> Rank) const {
    return !OnlyRank || Rank == OnlyRank;
  }
  std::optional<int> OnlyRank;

  /// By id, the best measure of each clock among the logs that are read.
  std::map<uint64_t, SharedClock> Clocks;

  /// Of all the logs that are read together, by ProcessId.
  std::multimap<uint64_t, ProcessImage> Images;

  /// Null unless some of those logs may have work of one another's jobs.
  Joins *Joined = nullptr;

  /// Numbers the process, keeps it and delivers it. Its text must be saved.
  const records::Process &beginProcess(records::Process Described);
  uint32_t processes() const { return Processes; }

  /// Counts damage or a loss under a name, and delivers it.
  void problem(const records::Process *Proc, std::string_view Name,
               const llvm::Twine &Detail, uint64_t Count = 1);
  struct Tally {
    uint64_t Count = 0;
    std::string FirstDetail;
  };
  const std::map<std::string, Tally> &problems() const { return Problems; }
  /// If not, problems() leaves out that a process is still running.
  bool CountsRunning = false;

  /// Says something that is no fault of the log.
  std::function<void(const std::string &)> Note = [](const std::string &) {};
  /// Readers call this now and then, with the part of their file that is done.
  std::function<void(double)> Progress = [](double) {};

  /// One for all processes, which mostly run the same binaries.
  Symbolizer &symbolizer();

  /// Copies text, to last as long as the sink.
  std::string_view save(std::string_view Text);
  /// Makes an object that lasts as long as the sink.
  template <class T, class... Arguments> T &make(Arguments &&...Given) {
    if constexpr (std::is_trivially_destructible_v<T>) {
      return *new (Arena.Allocate<T>()) T(std::forward<Arguments>(Given)...);
    } else {
      auto Made = std::make_shared<T>(std::forward<Arguments>(Given)...);
      Owned.push_back(Made);
      return *Made;
    }
  }

private:
  std::map<std::string, Subscribers, std::less<>> Handlers;
  bool PointersKept = false, NeedsWholeLog = false;
  std::map<std::string, Tally> Problems;
  uint32_t Processes = 0;
  Symbolizer *Names = nullptr;
  llvm::BumpPtrAllocator Arena;
  std::vector<std::shared_ptr<void>> Owned;
};

} // namespace tasktrail

#endif

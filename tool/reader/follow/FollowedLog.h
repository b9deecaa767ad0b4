// One process's log, read round by round until the process has ended.

#ifndef TASKTRAIL_READER_FOLLOW_FOLLOWEDLOG_H
#define TASKTRAIL_READER_FOLLOW_FOLLOWEDLOG_H

#include "reader/follow/LiveJobs.h"
#include "reader/follow/Merge.h"
#include <chrono>
#include <set>

namespace tasktrail::native {

class FollowedLog {
public:
  FollowedLog(std::unique_ptr<Input> Opened, Sink &Into);
  /// Reads the header. Fails for a log that cannot be followed.
  llvm::Error open();
  const format::FileHeader &header() const { return File.header(); }
  /// Of the log's end, which is now if its process runs.
  uint64_t endUnixNs();

  /// Delivers the process, and then what is new in each round. It returns
  /// false, and can do no more, if GoOn does so during a long round.
  bool readRound(llvm::function_ref<bool()> GoOn);
  /// The process has gone, and all its records have been read.
  bool isOver() const { return Over; }
  /// It has gone, and another round is needed.
  bool isEnding() const { return Ended && !Over; }
  void deliverMoment(bool Last = false);
  /// Delivers the unfinished work. Continued says that the process went on in
  /// another log.
  void finish(bool Continued);

private:
  using Clock = std::chrono::steady_clock;

  records::Process &process();
  void readDefinitions();
  void readRows();
  void noteLosses();
  bool hasEnded();
  uint64_t nowTicks() const;
  void readOpenSlices(Survey &Known, uint64_t EndTicks);
  void deliverWhatWaitsForTheEnd();

  std::unique_ptr<Input> Bytes;
  Sink &Into;
  /// Owns the log's definitions, so that they go with it, and takes what would
  /// otherwise be said in every round.
  Sink Own;
  GrowingFile File;
  Catalog Names;
  LiveJobs Jobs;
  Merge Records;
  std::optional<OpenWork> Rows;

  records::Process Described;
  std::vector<records::StageTotals> Stages;
  std::map<std::string, uint64_t> ProblemsSaid;
  std::set<std::string> CaveatsSaid;
  bool Ended = false, Over = false, Full = false;
  /// The log grows, though its process cannot be seen, as from another
  /// container.
  bool Hidden = false;
  /// A ring that was full when the reader came takes its oldest chunks before
  /// they can be read. That is as if the reader had come a moment later.
  uint64_t ExpendableUntil = 0;
  /// One moment on the log's clock and on ours.
  uint64_t KnownTicks = 0;
  Clock::time_point KnownAt;
  Clock::time_point LastChange = Clock::now(), NextCheck;
};

} // namespace tasktrail::native

#endif

// Reads the new records of all a log's lanes, in order of time.

#ifndef TASKTRAIL_READER_FOLLOW_MERGE_H
#define TASKTRAIL_READER_FOLLOW_MERGE_H

#include "reader/follow/GrowingFile.h"

namespace tasktrail::native {

class Catalog;
class LiveJobs;
struct LastUses;

class Merge {
public:
  Merge(GrowingFile &File, Catalog &Names, LiveJobs &Jobs);
  ~Merge();

  /// The bytes of records that the file has listed and run has yet to read.
  uint64_t backlog() const;
  /// Finds the last uses among them.
  void lookAhead(LastUses &Found);
  /// Gives them to the jobs. Between is called after each chunk with the time
  /// reached and the bytes read, and returns false to give up.
  bool run(llvm::function_ref<bool(uint64_t Ticks, uint64_t Bytes)> Between);

private:
  class Stream;
  Stream *open(GrowingFile::Tail &Of);

  GrowingFile &File;
  Catalog &Names;
  LiveJobs &Jobs;
  /// By Sequence, for the chunks that have been read in part.
  std::map<uint64_t, std::unique_ptr<Stream>> Streams;
};

} // namespace tasktrail::native

#endif

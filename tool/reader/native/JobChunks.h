// Which of a log's Jobs chunks must be read to know a job, by their summaries.

#ifndef TASKTRAIL_READER_NATIVE_JOBCHUNKS_H
#define TASKTRAIL_READER_NATIVE_JOBCHUNKS_H

#include "llvm/ADT/DenseSet.h"
#include <vector>

namespace tasktrail::native {

class JobChunks {
public:
  /// Index is the chunk's place in the file's list.
  void add(size_t Index, uint64_t LeastJob, uint64_t GreatestJob) {
    Chunks.push_back({Index, LeastJob / PerBlock, GreatestJob / PerBlock});
  }

  /// Whether every chunk that may hold the job has been taken.
  bool covers(uint64_t Job) {
    uint64_t Block = Job / PerBlock;
    if (Block == Latest || Chunks.empty())
      return true;
    if (!Covered.contains(Block))
      return false;
    Latest = Block;
    return true;
  }

  /// Gives Read the index of each chunk that is still needed for that.
  template <class Reader> void take(uint64_t Job, Reader Read) {
    uint64_t Block = Job / PerBlock;
    Covered.insert(Block);
    for (Entry &Each : Chunks)
      if (Each.FirstBlock <= Block && Block <= Each.LastBlock &&
          std::exchange(Each.TakenIn, Round) != Round)
        Read(Each.Index);
  }

  /// Goes on as if none had been taken.
  void putBack() {
    ++Round;
    Covered.clear();
    Latest = UINT64_MAX;
  }

private:
  /// Neighbours are covered together, so that the list is seldom searched.
  static constexpr uint64_t PerBlock = 2048;
  struct Entry {
    size_t Index;
    uint64_t FirstBlock, LastBlock, TakenIn = 0;
  };

  std::vector<Entry> Chunks;
  llvm::DenseSet<uint64_t> Covered;
  uint64_t Latest = UINT64_MAX, Round = 1;
};

} // namespace tasktrail::native

#endif

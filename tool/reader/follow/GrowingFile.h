// A native log that is being written, as the chunks that have yet to be read.

#ifndef TASKTRAIL_READER_FOLLOW_GROWINGFILE_H
#define TASKTRAIL_READER_FOLLOW_GROWINGFILE_H

#include "reader/native/ChunkFile.h"

namespace tasktrail::native {

/// Its forEach gives the rows, and the definitions that are new.
class GrowingFile : public ChunkFile {
public:
  using ChunkFile::ChunkFile;
  using ChunkFile::reportHeaderState;

  /// A Lane, Jobs or Catalog chunk, of whose records Done bytes have been read.
  struct Tail : Chunk {
    uint32_t Done = 0;
  };
  /// What has been lost since the reader last looked.
  struct Losses {
    /// Chunks that the ring took, and chunks that are damaged.
    uint64_t Overtaken = 0, Damaged = 0;
  };

  /// Finds the new chunks, and lists the tables as they are now.
  void listTables();
  /// Fixes how far each tail is to be read, and lists the new definitions. Any
  /// record then has its definitions and, unless it is a job's spawn, its job.
  void listTails();

  /// Reads the records from that byte up to Used. Returns false, having counted
  /// the loss, if they are gone.
  bool load(Tail &Of, uint32_t From, std::string &Records);
  /// Gives up the rest of a chunk that makes no sense.
  void abandon(Tail &Of);

  /// By Sequence. One that is sealed and read goes at the next listTails.
  std::map<uint64_t, Tail> Tails;
  Losses Lost;
  /// The latest time at which a chunk is known to have been begun.
  uint64_t LatestTicks = 0;
  /// The file has become shorter than its chunks.
  bool Shrunk = false;

private:
  void refreshHeader();
  void findChunks();
  void findAppended();
  void findInRing();
  void addFound(const Chunk &Read, uint32_t Size);
  /// Returns false if its place has gone to another chunk.
  bool reread(const Chunk &Known, Chunk &Fresh);
  void refresh(format::ChunkKind Kind);
  void drop(Tail &Of, uint64_t &Count);

  std::vector<Chunk> Tables;
  /// The newest chunk that has been found, and where it ends.
  uint64_t Newest = 0, Hand = 0;
};

} // namespace tasktrail::native

#endif

// Reads a log's tables, which say what was true when it ended or was read.

#ifndef TASKTRAIL_READER_NATIVE_ROWS_H
#define TASKTRAIL_READER_NATIVE_ROWS_H

#include "internal/log_rows.h"
#include "reader/native/ChunkFile.h"
#include "llvm/ADT/DenseMap.h"
#include <cstring>
#include <map>

namespace tasktrail::native {

/// Gives Visit each row of one kind, and its lane. Visit returns false for a
/// row that makes no sense. Fields that the writer did not have are 0.
template <class Row, class Visitor>
void forEachRow(ChunkFile &File, Visitor Visit) {
  File.forEach(
      format::ChunkKind::Table, [&](const Chunk &From, std::string_view Bytes) {
        for (format::RowHeader Header; Bytes.size() >= sizeof(Header);
             Bytes.remove_prefix(Header.Size)) {
          std::memcpy(&Header, Bytes.data(), sizeof(Header));
          if (Header.Size < sizeof(Header) || Header.Size > Bytes.size())
            return false;
          if (Header.Kind != Row::Kind)
            continue;
          Row Read = {};
          std::memcpy(&Read, Bytes.data(),
                      std::min<size_t>(Header.Size, sizeof(Read)));
          if (!Visit(Read, From.Lane))
            return false;
        }
        return Bytes.empty();
      });
}

/// Shows that it is cut, if it is.
std::string nameIn(const format::JobRow &Row);

/// What a lane's thread was in the middle of.
struct ThreadState {
  format::ThreadRow Thread = {};
  /// Those in use, outermost first.
  std::vector<format::ScopeRow> Open;
};

/// By lane. Format 1 has none.
std::map<uint32_t, ThreadState> readThreadStates(ChunkFile &File);

/// If the log's start is gone: by task, the stages of those that are on a
/// thread or suspended, whose spawns may be gone with it.
llvm::DenseMap<uint64_t, uint32_t> readOpenStages(ChunkFile &File);

} // namespace tasktrail::native

#endif

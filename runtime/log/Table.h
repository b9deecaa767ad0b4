// Makes a lane's rows, which log_rows.h describes.

#ifndef TASKTRAIL_RUNTIME_LOG_TABLE_H
#define TASKTRAIL_RUNTIME_LOG_TABLE_H

#include "internal/log_rows.h"
#include "log/Chunks.h"

namespace tasktrail::rt {

class Table {
public:
  /// Leaves is as in ChunkRequest.
  constexpr explicit Table(uint32_t Lane = 0, uint8_t Leaves = 2)
      : Lane(Lane), Leaves(Leaves) {}

  /// Returns a row that starts as Initial and stays where it is, or null if the
  /// log has no room.
  template <class Row> Row *add(Row Initial) {
    Initial.Header = {Row::Kind, sizeof(Row)};
    return static_cast<Row *>(addBytes(&Initial, sizeof(Row)));
  }

  bool isFull() const { return Stopped; }

  /// Seals every chunk. No row that was added may change after this.
  void seal();

private:
  struct Link {
    Chunk Rows;
    uint32_t Used;
    Link *Earlier;
  };
  void *addBytes(const void *Initial, uint32_t Size);
  bool grow(uint32_t Needed);

  Link *Latest = nullptr;
  uint32_t Lane;
  uint8_t Leaves;
  /// The log has refused a chunk, and would again.
  bool Stopped = false;
};

} // namespace tasktrail::rt

#endif

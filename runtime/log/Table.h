// Makes a lane's rows, which log_rows.h describes.

#ifndef TASKTRAIL_RUNTIME_LOG_TABLE_H
#define TASKTRAIL_RUNTIME_LOG_TABLE_H

#include "internal/log_rows.h"
#include "log/Log.h"

namespace tasktrail::rt {

class Table {
public:
  explicit Table(uint32_t Lane = 0) : Lane(Lane) {}

  /// Returns a row that starts as Initial and stays where it is, or null if the
  /// log has no room.
  template <class Row> Row *add(Row Initial) {
    Initial.Header = {Row::Kind, sizeof(Row)};
    return static_cast<Row *>(addBytes(&Initial, sizeof(Row)));
  }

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
  /// The log has refused a chunk, and would again.
  bool Stopped = false;
};

} // namespace tasktrail::rt

#endif

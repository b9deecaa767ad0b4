// Writes records into one chunk after another.

#ifndef TASKTRAIL_RUNTIME_LOG_STREAM_H
#define TASKTRAIL_RUNTIME_LOG_STREAM_H

#include "log/Records.h"
#include <new>

namespace tasktrail::rt {

class Stream : public OpenChunk {
public:
  constexpr explicit Stream(format::ChunkKind Kind, bool Essential = false)
      : Kind(Kind), Essential(Essential) {}

  /// Whether a record of up to Size bytes can be written now.
  bool hasRoom(size_t Size) const { return size_t(Limit - Cursor) >= Size; }
  /// The same, but opens another chunk if that is needed.
  bool reserve(size_t Size) {
    return TASKTRAIL_LIKELY(hasRoom(Size)) || refill(Size);
  }

  /// Takes a struct of Records.h. Returns false if the log has no room for it.
  template <class Record>
  [[gnu::always_inline]] bool write(const Record &Fields) {
    TASKTRAIL_ASSERT(Record::Chunk == Kind);
    auto Write = [this](const record::Layout &Of,
                        const auto &...Each) __attribute__((always_inline)) {
      const record::Word Values[] = {Each...};
      return this->write(Of, Values, (record::extraRoom(Each) + ...));
    };
    return withFields(Fields, Write);
  }

  /// Names the thread that writes from now on, if it writes anything.
  void handOver(uint32_t NewLane, uint32_t NewThreadId, uint64_t NewSerial);

  /// Seals the current chunk. A later record opens another.
  void seal();
  /// Lets go of a chunk that is a parent process's.
  void forget() { new (this) Stream(Kind, Essential); }

  /// Changes whenever an earlier record may no longer be added to.
  uint32_t epoch() const { return Epoch; }

private:
  bool write(const record::Layout &Of, const record::Word *Values,
             size_t Extra);
  [[gnu::cold]] bool refill(size_t Size);
  bool openChunk(size_t Size);

  format::ChunkKind Kind;
  bool Essential;
  /// The log has refused a chunk, and would again.
  bool Stopped = false;
  uint32_t Epoch = 1;
  uint32_t ChunkSize = 0;
  uint32_t Lane = 0;
  uint32_t ThreadId = 0;
  uint64_t ThreadSerial = 0;
};

} // namespace tasktrail::rt

#endif

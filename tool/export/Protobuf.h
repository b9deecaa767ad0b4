// Writes Protocol Buffers' wire format: as much of it as a pprof file needs.

#ifndef TASKTRAIL_EXPORT_PROTOBUF_H
#define TASKTRAIL_EXPORT_PROTOBUF_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LEB128.h"
#include <string>

namespace tasktrail {

class ProtobufMessage {
public:
  ProtobufMessage &number(unsigned Field, uint64_t Value) {
    varint(Field << 3);
    varint(Value);
    return *this;
  }

  ProtobufMessage &text(unsigned Field, llvm::StringRef Value) {
    constexpr unsigned LengthDelimited = 2;
    varint(Field << 3 | LengthDelimited);
    varint(Value.size());
    Bytes += Value;
    return *this;
  }

  ProtobufMessage &message(unsigned Field, const ProtobufMessage &Value) {
    return text(Field, Value.Bytes);
  }

  ProtobufMessage &numbers(unsigned Field, llvm::ArrayRef<uint64_t> Values) {
    ProtobufMessage Packed;
    for (uint64_t Value : Values)
      Packed.varint(Value);
    return message(Field, Packed);
  }

  llvm::StringRef bytes() const { return Bytes; }

private:
  void varint(uint64_t Value) {
    uint8_t Encoded[10];
    Bytes.append(Encoded, Encoded + llvm::encodeULEB128(Value, Encoded));
  }

  std::string Bytes;
};

} // namespace tasktrail

#endif

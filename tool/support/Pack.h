// Puts values into bytes, and takes them out again in the same order. Only the
// same build can read them, and only the same process if they hold pointers.

#ifndef TASKTRAIL_SUPPORT_PACK_H
#define TASKTRAIL_SUPPORT_PACK_H

#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace tasktrail {

/// What the key functions add compares, byte by byte, as the values do.
class Packer {
public:
  Packer &clear() {
    Bytes.clear();
    return *this;
  }
  operator std::string_view() const { return Bytes; }

  template <class T> Packer &raw(const T &Item) {
    static_assert(std::is_trivially_copyable_v<T>);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    Bytes.append(reinterpret_cast<const char *>(&Item), sizeof(T));
    return *this;
  }
  /// Small numbers take few bytes.
  Packer &number(uint64_t Number) {
    for (; Number >= 0x80; Number >>= 7)
      Bytes += char(Number | 0x80);
    Bytes += char(Number);
    return *this;
  }
  Packer &text(std::string_view Text) {
    number(Text.size()).Bytes.append(Text);
    return *this;
  }

  Packer &keyNumber(uint64_t Number) {
    char Big[sizeof(Number)];
    llvm::support::endian::write64be(Big, Number);
    return raw(Big);
  }
  /// Ends with two NULs, so a NUL in the text is followed by a 1.
  Packer &keyText(std::string_view Text) {
    for (size_t Nul; (Nul = Text.find('\0')) != Text.npos;
         Text.remove_prefix(Nul + 1))
      Bytes.append(Text.substr(0, Nul + 1)) += '\1';
    Bytes.append(Text).append(2, '\0');
    return *this;
  }

  std::string Bytes;
};

class Unpacker {
public:
  explicit Unpacker(std::string_view Bytes) : Rest(Bytes) {}

  template <class T> T raw() {
    T Item;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    std::memcpy(&Item, take(sizeof(T)).data(), sizeof(T));
    return Item;
  }
  uint64_t number() {
    unsigned Size = 0;
    uint64_t Number = llvm::decodeULEB128(
        reinterpret_cast<const uint8_t *>(Rest.data()), &Size);
    Rest.remove_prefix(Size);
    return Number;
  }
  /// Points into the record.
  std::string_view text() { return take(number()); }

  uint64_t keyNumber() {
    return llvm::support::endian::read64be(take(sizeof(uint64_t)).data());
  }
  std::string keyText() {
    std::string Text;
    for (;; Text += '\0') {
      Text += take(Rest.find('\0'));
      if (!take(2)[1])
        return Text;
    }
  }

  std::string_view Rest;

private:
  std::string_view take(size_t Size) {
    std::string_view Taken(Rest.data(), Size);
    Rest.remove_prefix(Size);
    return Taken;
  }
};

} // namespace tasktrail

#endif

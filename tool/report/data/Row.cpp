// Each field opens with a tag. A number's tag gives its sign and size, and its
// bytes follow from the highest, so that shorter numbers sort nearer to zero.
// Text ends with a NUL, which sorts before any longer text.

#include "report/data/Row.h"
#include "analysis/Json.h"
#include "llvm/ADT/bit.h"

namespace tasktrail::report {

/// A number of N bytes has the tag Zero + N, or MinusOne - N if it is negative.
enum Tag : char { Null, MinusOne = 9, Zero, Text = 19, Shared, Json };

void Row::putNumber(int64_t Number) {
  int Size = (llvm::bit_width(uint64_t(Number < 0 ? ~Number : Number)) + 7) / 8;
  Bytes += char(Number < 0 ? MinusOne - Size : Zero + Size);
  while (Size--)
    Bytes += char(Number >> 8 * Size);
}

void Row::put(std::string_view Given) {
  Bytes += Text;
  for (size_t Nul; (Nul = Given.find('\0')) != Given.npos;
       Given.remove_prefix(Nul + 1))
    Bytes.append(Given.substr(0, Nul)) += "␀";
  Bytes.append(Given) += '\0';
}

void Row::put(SharedText Given) {
  Bytes += Given.Number ? Shared : Null;
  if (Given.Number)
    putNumber(Given.Number);
}

void Row::put(const Value &Any) {
  if (Any.isNull())
    return put(SharedText());
  if (const auto *Number = Any.getIf<int64_t>())
    return putNumber(*Number);
  if (const auto *Given = Any.getIf<std::string>())
    return put(*Given);
  Bytes += Json;
  appendJson(Bytes, Any);
  Bytes += '\0';
}

void unpack(std::string_view Packed, std::vector<Field> &Into) {
  Into.clear();
  for (size_t At = 0; At != Packed.size(); Into.back().End = At) {
    Field &Next = Into.emplace_back();
    char Opening = Packed[At++];
    if (Opening == Text || Opening == Json) {
      Next.Is = Opening == Text ? Field::Type::Text : Field::Type::Json;
      Next.Text = Packed.data() + At;
      At += Next.Text.size() + 1;
    } else if (Opening != Null) {
      Next.Is = Opening == Shared ? Field::Type::Shared : Field::Type::Number;
      if (Opening == Shared)
        Opening = Packed[At++];
      bool Negative = Opening < Zero;
      uint64_t Bits = Negative ? UINT64_MAX : 0;
      for (int Size = Negative ? MinusOne - Opening : Opening - Zero; Size--;)
        Bits = Bits << 8 | uint8_t(Packed[At++]);
      Next.Number = int64_t(Bits);
    }
  }
}

} // namespace tasktrail::report

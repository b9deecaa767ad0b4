// LLVM does the decoding. No encoding is guessed.

#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

std::string tasktrail::decodeText(StringRef Bytes) {
  std::string Decoded;
  ArrayRef<char> Raw(Bytes.data(), Bytes.size());
  if (hasUTF16ByteOrderMark(Raw) && convertUTF16ToUTF8String(Raw, Decoded))
    Bytes = Decoded;
  Bytes.consume_front("\xef\xbb\xbf");
  return Bytes.str();
}

bool tasktrail::startsWithCurlyQuote(StringRef Text) {
  for (StringRef Quote : {"‘", "’", "‚", "“", "”", "„", "«", "»"})
    if (Text.starts_with(Quote))
      return true;
  return false;
}

/// Above ASCII: the C1 controls, and what breaks lines or reorders text.
static bool isControl(UTF32 Point) {
  return Point < 0xa0 || (Point >= 0x2028 && Point <= 0x202e) ||
         (Point >= 0x2066 && Point <= 0x2069);
}

/// The size of the printable character that Text starts with, or 0.
static size_t printableSize(StringRef Text) {
  if (isASCII(Text[0]))
    return isPrint(Text[0]);
  const UTF8 *Next = Text.bytes_begin();
  UTF32 Point = 0;
  if (convertUTF8Sequence(&Next, Text.bytes_end(), &Point, strictConversion) !=
          conversionOK ||
      isControl(Point))
    return 0;
  return Next - Text.bytes_begin();
}

std::string tasktrail::terminalSafe(std::string_view Text,
                                    std::string_view Kept) {
  std::string Safe;
  while (!Text.empty()) {
    size_t Size = printableSize(Text);
    if (!Size && Kept.find(Text[0]) != Kept.npos)
      Size = 1;
    if (Size)
      Safe += Text.substr(0, Size);
    else if (Text[0] == '\n')
      Safe += "\\n";
    else if (Text[0] == '\t')
      Safe += "\\t";
    else
      Safe += "\\x" + toHex(Text.substr(0, 1), /*LowerCase=*/true);
    Text.remove_prefix(std::max<size_t>(Size, 1));
  }
  return Safe;
}

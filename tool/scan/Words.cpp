// Splits at anything that is not a letter, and where the case changes.

#include "scan/Words.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tasktrail::scan {

Words::Words(StringRef Identifier) {
  char Previous = 0;
  for (size_t I = 0; I != Identifier.size(); Previous = Identifier[I++]) {
    char C = Identifier[I];
    if (isDigit(C) && !List.empty())
      List.back() += C;
    if (!isAlpha(C))
      continue;
    bool LowerFollows =
        I + 1 != Identifier.size() && isLower(Identifier[I + 1]);
    if (!isAlpha(Previous) ||
        (isUpper(C) && (isLower(Previous) || LowerFollows)))
      List.emplace_back();
    List.back() += toLower(C);
  }
}

static bool isIn(StringRef Word, StringRef Vocabulary) {
  return is_contained(split(Vocabulary, ' '), Word.rtrim("0123456789"));
}

bool Words::has(StringRef Vocabulary) const {
  return any_of(List, [&](StringRef Word) { return isIn(Word, Vocabulary); });
}

bool Words::startsWith(StringRef Vocabulary) const {
  return !List.empty() && isIn(List.front(), Vocabulary);
}

bool Words::endsWith(StringRef Vocabulary) const {
  return !List.empty() && isIn(List.back(), Vocabulary);
}

StringRef Words::first() const {
  return List.empty() ? StringRef() : List.front();
}

std::string Words::without(StringRef Vocabulary) const {
  std::string Kept;
  for (const std::string &Word : List)
    if (!isIn(Word, Vocabulary))
      Kept += (Kept.empty() ? "" : "-") + Word;
  return Kept;
}

} // namespace tasktrail::scan

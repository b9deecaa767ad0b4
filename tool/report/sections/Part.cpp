// Names the files that parsers return.

#include "report/sections/Part.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tasktrail::report {

std::string safeFileName(std::string_view Name) {
  constexpr size_t Longest = 100, HashSize = 16;
  auto IsSafe = [](char C) {
    return isAlnum(C) || StringRef("._-").contains(C);
  };
  if (!Name.empty() && Name.size() <= Longest && isAlnum(Name.front()) &&
      all_of(Name, IsSafe))
    return std::string(Name);
  // The end is kept, for its extension.
  std::string Safe = StringRef(Name).take_back(Longest - HashSize - 1).str();
  std::replace_if(Safe.begin(), Safe.end(), std::not_fn(IsSafe), '_');
  return utohexstr(xxh3_64bits(Name), /*LowerCase=*/true, HashSize) + "-" +
         Safe;
}

std::string pathOfFile(std::string_view ParserName, std::string_view FileName) {
  return "files/" + safeFileName(ParserName) + "/" + safeFileName(FileName);
}

} // namespace tasktrail::report

// Runs listings inside a part, and names the files that parsers return.

#include "report/sections/Part.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tasktrail::report {

const Value &ListedRow::operator[](std::string_view Field) const {
  static const Value Absent;
  for (auto [Each, Content] : zip(Of.Columns, Cells))
    if (Each.Name == Field)
      return Content;
  return Absent;
}

int64_t ListedRow::number(std::string_view Field) const {
  const auto *Number = (*this)[Field].getIf<int64_t>();
  return Number ? *Number : 0;
}

std::string_view ListedRow::text(std::string_view Field) const {
  const auto *Text = (*this)[Field].getIf<std::string>();
  return Text ? *Text : std::string_view();
}

const records::Site *ListedRow::site(std::string_view Field) const {
  const auto *At = (*this)[Field].getIf<const records::Site *>();
  return At ? *At : nullptr;
}

void Part::Followed::emit(Output Piece) {
  if (const auto *Rows = std::get_if<Table>(&Piece))
    for (const std::vector<Value> &Cells : Rows->Rows)
      Receive({*Rows, Cells});
}

void Part::follow(ParserContext &Context, std::unique_ptr<ListingBase> Listing,
                  std::function<void(const ListedRow &)> Receive) {
  Followed &Added = Listings.emplace_back();
  Added.Outer = &Context;
  Added.Listing = std::move(Listing);
  Added.Receive = std::move(Receive);
  Added.Listing->start(Added);
}

std::vector<Output> Part::finish() {
  for (Followed &Each : Listings)
    for (Output &Piece : Each.Listing->finish())
      Each.emit(std::move(Piece));
  Listings.clear();
  present();
  return {};
}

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

// A longer name may be more edits away: a third of it, from two edits to six.

#include "support/NearMisses.h"
#include <algorithm>

using namespace llvm;
using namespace tasktrail;

std::optional<unsigned> tasktrail::missDistance(StringRef Typed,
                                                StringRef Known) {
  unsigned Limit = std::clamp<size_t>(Typed.size() / 3, 2, 6);
  unsigned Distance = Known.edit_distance_insensitive(Typed, true, Limit);
  if (Distance <= Limit && Distance < Typed.size())
    return Distance;
  if (Typed.size() >= 3 && Known.contains_insensitive(Typed))
    return Limit + 1;
  return std::nullopt;
}

void NearMisses::consider(StringRef Known) {
  if (std::optional<unsigned> Distance = missDistance(Typed, Known))
    add(*Distance, Known);
}

void NearMisses::add(unsigned Distance, StringRef Known) {
  constexpr size_t Kept = 3;
  if (Distance > Least)
    return;
  if (Distance < Least)
    Closest.clear();
  Least = Distance;
  Closest.emplace(Known);
  if (Closest.size() > Kept)
    Closest.erase(std::prev(Closest.end()));
}

void NearMisses::merge(const NearMisses &Other) {
  for (const std::string &Name : Other.Closest)
    add(Other.Least, Name);
}

std::string NearMisses::suggestion(StringRef Prefix) const {
  std::string Text;
  for (const std::string &Name : Closest)
    Text += (Text.empty() ? "; did you mean '" : " or '") + Prefix.str() +
            Name + "'";
  return Text.empty() ? Text : Text + "?";
}

std::string tasktrail::didYouMean(StringRef Typed, ArrayRef<std::string> Known,
                                  StringRef Prefix) {
  NearMisses Close(Typed);
  for (const std::string &Name : Known)
    Close.consider(Name);
  return Close.suggestion(Prefix);
}
